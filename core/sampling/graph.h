#pragma once

#include <type_traits>

#include "core/sampling/samples.h"
#include "kernels/math/sixteen.h"
#include "kernels/spatial/nearest.h"
#include "kernels/spatial/union_find.h"

namespace facet::FACET_BACKEND {

// Each sample's nearest samples. It is searched once and serves every later stage. In the masks, bit k stands for the
// k-th neighbour and is set if the gap between the two cells is small enough.
struct Graph {
  Span<Neighbours> neighbours;  // Where there are too few, the sample itself, with no bit set.
  Span<std::uint16_t> joined;   // Within beta.
  Span<std::uint16_t> close;    // A little further: no wide gap.
  Span<std::uint16_t> linked;   // Within the reach of a surface.

  // Calls visit(neighbour) for each bit of the mask, nearest first.
  template <class Visit>
  FACET_KERNEL void ForEach(Index s, Index mask, Visit visit) const {
    for (; mask != 0; mask &= mask - 1) visit(neighbours[s].of[LowestBit(mask)]);
  }
};

Graph ConnectSamples(Executor& executor, const Samples& samples, int neighbours);

// A number for each of a sample's neighbours, such as its region.
struct Around {
  Index of[kNearest];

  template <class T>
  FACET_KERNEL Around(const Graph& graph, Index s, Span<T> values) {
    const Neighbours& near = graph.neighbours[s];
    FACET_ROLLED
    for (int k = 0; k < kNearest; ++k) of[k] = static_cast<std::make_unsigned_t<T>>(values[near.of[k]]);
  }
  FACET_KERNEL Index Equal(Index value) const {
    return MaskOf16([&](int k) { return of[k] == value; });
  }
  // Calls visit(value, the bits of `mask` that have it) for each value in the mask, nearest first.
  template <class Visit>
  FACET_KERNEL void ForEachValue(Index mask, Visit visit) const {
    while (mask != 0) {
      const Index value = of[LowestBit(mask)];
      const Index same = Equal(value) & mask;
      mask &= ~same;
      visit(value, same);
    }
  }
};

// Joins a sample to the neighbours in a mask. Most already share a parent, and each parent is joined once.
FACET_KERNEL inline void JoinNeighbours(const Graph& graph, Index s, Index mask, UnionFind sets) {
  Index parents[kNearest];
  for (int k = 0; k < kNearest; ++k) parents[k] = AtomicLoad(sets.parent[graph.neighbours[s].of[k]]);
  for (Index root = s; mask != 0;) {
    const Index parent = parents[LowestBit(mask)];
    mask &= ~MaskOf16([&](int k) { return parents[k] == parent; });
    root = sets.Join(root, parent);
  }
}

}  // namespace facet::FACET_BACKEND
