#pragma once

#include "core/sampling/graph.h"
#include "kernels/spatial/union_find.h"

namespace facet::FACET_BACKEND {

// The outlier paper's graph, whose nodes are points or cells of points. It lives in scratch memory.
struct BetaGraph {
  UnionFind components;
  Span<Index> first_point;  // Of each node, and the end.
  Span<float> beta;         // At each node.
  Span<Index> degree;       // Of each node's points, counting to 16 at most.
};

// The paper's graph exactly: its components are those of all pairs of points within beta.
BetaGraph JoinPoints(Executor& executor, const Cloud& cloud, float beta);

// The graph of cells, with the beta measured at each.
BetaGraph JoinCells(Executor& executor, const Samples& samples, const Graph& graph);

}  // namespace facet::FACET_BACKEND
