#pragma once

#include "core/clustering/contact.h"
#include "core/sampling/graph.h"
#include "kernels/executor/algorithms.h"

namespace facet::FACET_BACKEND {

// Samples divided into groups numbered from 0.
struct Partition {
  Span<Index> of;  // Each sample's group, or kNone.
  Index count = 0;
};

// Gives group g the number numbers[g], which may be kNone. The result may share `partition`'s memory.
Partition Renumber(Executor& executor, Partition partition, const std::vector<Index>& numbers, Index count,
                   Span<Index> into);

// The samples of each group, in scratch memory.
Groups MembersOf(Executor& executor, Partition partition);

// A sample's links to one other group.
struct Crossing {
  Index sample, links;
};

// The crossings of each sample. In scratch memory.
struct Crossings {
  Graph graph;
  Span<Index> group_of;
  Span<std::uint16_t> firsts;  // A mask of the sample's nearest link to each other group.

  FACET_KERNEL Index CountAt(Index s) const { return firsts[s] == 0 ? 0 : CountBits(firsts[s]); }
  // Calls visit(the two groups, the links) for each, nearest first.
  template <class Visit>
  FACET_KERNEL void ForEachAt(Index s, Visit visit) const {
    if (firsts[s] == 0) return;
    const Around groups(graph, s, group_of);
    for (Index first = firsts[s]; first != 0; first &= first - 1) {
      const Index other = groups.of[LowestBit(first)];
      visit(GroupPair::Of(group_of[s], other), groups.Equal(other) & graph.linked[s]);
    }
  }
};
Crossings FindCrossings(Executor& executor, const Graph& graph, Partition partition);

// Every pair of groups with a link between them, in order, and the crossings either way. In scratch memory.
struct Borders {
  Groups groups;  // Of crossings.
  Span<Crossing> crossings;
  Span<std::uint64_t> keys;  // For each of the groups' members, a above b.
  int bits;                  // Of b.

  FACET_KERNEL GroupPair PairOf(Index border) const {
    const std::uint64_t key = keys[groups.begin[border]];
    return {static_cast<Index>(key >> bits), static_cast<Index>(key) & ((1u << bits) - 1)};
  }
};
Borders FindBorders(Executor& executor, const Graph& graph, Partition partition);

}  // namespace facet::FACET_BACKEND
