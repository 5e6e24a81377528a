#pragma once

#include "core/clustering/partition.h"
#include "core/normals/voting.h"
#include "kernels/math/scalar_math.h"

namespace facet::FACET_BACKEND {

// Equation 4 with its cases the right way round, or equation 3.
struct EdgeWeights {
  Span<Tensor> tensors;
  Span<std::int8_t> words;
  bool by_word;

  FACET_KERNEL float operator()(Index a, Index b) const {
    return by_word && words[a] == words[b] ? 0 : DegreesBetweenLines(Dot(tensors[a].normal, tensors[b].normal));
  }
};

struct GroupEdge {
  GroupPair ends;
  float weight;
};

// The lightest link between each pair of groups, lightest first, in scratch memory. Equal weights go in order of sample
// and then of neighbour. The links are hashed, not sorted: in foliage there are several for each sample.
Span<GroupEdge> LightestEdges(Executor& executor, const Graph& graph, Partition groups, EdgeWeights weights);

}  // namespace facet::FACET_BACKEND
