#pragma once

#include "core/outliers/beta_graph.h"
#include "core/result.h"

namespace facet::FACET_BACKEND {

// Each of these ranks a graph's components by spanning trees and returns kOutlier or kNoRegion for each node. The
// result gets the number of components and, if asked for, their list.

// With the beta that the options give.
Span<std::int32_t> JudgePoints(Executor& executor, const Cloud& cloud, const Options& options, const Outputs& outputs,
                               Result& result);

// Follows the points' verdicts instead, if there are any. Clears every link from or to an outlier.
Span<std::int32_t> JudgeSamples(Executor& executor, const Cloud& cloud, const Samples& samples, const Graph& graph,
                                Span<std::int32_t> point_verdicts, const Options& options, const Outputs& outputs,
                                Result& result);

}  // namespace facet::FACET_BACKEND
