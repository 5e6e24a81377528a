#pragma once

#include "core/clustering/labelling.h"
#include "core/normals/voting.h"

namespace facet::FACET_BACKEND {

// Splits the paper's clusters into patches, merges those that share a plane, and gives each point to the likeliest
// plane near it. In scene mode with a measured beta, outliers that lie in a neighbouring plane are taken back.
Labelling Refine(Executor& executor, const Cloud& cloud, const Samples& samples, const Graph& graph,
                 Span<Tensor> tensors, Partition clusters, Span<std::int32_t> verdicts, const Options& options);

}  // namespace facet::FACET_BACKEND
