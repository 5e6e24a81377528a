#include "kernels/spatial/union_find.h"

namespace facet::FACET_BACKEND {

UnionFind NewUnionFind(Executor& executor, Index count) {
  const UnionFind sets{executor.Scratch<Index>(count)};
  executor.ForEach(count, [=] FACET_KERNEL(Index i) { sets.parent[i] = i; });
  return sets;
}

Index NumberSets(Executor& executor, UnionFind sets, Span<Index> set_of) {
  const ScratchScope scope(executor);
  const Index count = sets.parent.size();
  const auto number = executor.Scratch<Index>(count);
  const Index total = executor.Scan(
      count, [=] FACET_KERNEL(Index i) { return sets.parent[i] == i; },
      [=] FACET_KERNEL(Index i, Index before, Index) { number[i] = before; });
  executor.ForEach(count, [=] FACET_KERNEL(Index i) { set_of[i] = number[sets.Find(i)]; });
  return total;
}

}  // namespace facet::FACET_BACKEND
