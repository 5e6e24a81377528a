#pragma once

#include "kernels/executor/atomic.h"
#include "kernels/executor/executor.h"

namespace facet::FACET_BACKEND {

// Lock-free disjoint sets. A set's root is its lowest index, whatever order the joins came in.
struct UnionFind {
  Span<Index> parent;

  FACET_KERNEL Index Find(Index i) const {
    for (Index up = AtomicLoad(parent[i]); up != i; up = AtomicLoad(parent[i])) {
      const Index above = AtomicLoad(parent[up]);
      if (above != up) AtomicStore(parent[i], above);
      i = above;
    }
    return i;
  }

  // Returns the joined set's root at the time.
  FACET_KERNEL Index Join(Index a, Index b) const {
    for (a = Find(a), b = Find(b); a != b; a = Find(a), b = Find(b)) {
      Index high = Max(a, b);
      if (AtomicReplace(parent[high], high, Min(a, b))) return Min(a, b);
    }
    return a;
  }
};

// Every index in a set of its own, in scratch memory.
UnionFind NewUnionFind(Executor& executor, Index count);

// Writes each index's set, numbered from 0 in order of root, and returns how many sets there are.
Index NumberSets(Executor& executor, UnionFind sets, Span<Index> set_of);

}  // namespace facet::FACET_BACKEND
