#pragma once

#include "core/outliers/beta_graph.h"
#include "core/result.h"

namespace facet::FACET_BACKEND {

// The outcome of ranking a graph's components by their spanning trees.
struct Outliers {
  Span<std::int32_t> verdicts;  // kOutlier or kNoRegion for each node.
  Index component_count = 0;
  std::vector<Component> components;  // If asked for, strongest first.
};

// The nodes are the points, joined by the beta that the options give.
Outliers JudgePoints(Executor& executor, const Cloud& cloud, const Options& options, const Outputs& outputs);

// The nodes are the samples. They follow the verdicts on their points, if there are any.
Outliers JudgeSamples(Executor& executor, const Cloud& cloud, const Samples& samples, const Graph& graph,
                      Outliers of_points, const Options& options, const Outputs& outputs);

// The graph with no link from or to an outlier.
Graph UnlinkOutliers(Executor& executor, const Graph& graph, Span<std::int32_t> verdicts);

}  // namespace facet::FACET_BACKEND
