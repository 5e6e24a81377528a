#include "kernels/union_find.h"

namespace facet::FACET_BACKEND {

UnionFind NewUnionFind(Executor& executor, Index count) {
  const UnionFind sets{executor.Scratch<Index>(count)};
  executor.ForEach(count, [=] FACET_KERNEL(Index i) { sets.parent[i] = i; });
  return sets;
}

Index NumberSets(Executor& executor, UnionFind sets, Span<Index> set_of) {
  const ScratchScope scope(executor);
  const Index count = sets.parent.size();
  const auto number = executor.Scratch<Index>(count + 1);
  executor.ForEach(count + 1, [=] FACET_KERNEL(Index i) { number[i] = i < count && sets.parent[i] == i; });
  executor.Scan(number);
  executor.ForEach(count, [=] FACET_KERNEL(Index i) { set_of[i] = number[sets.Find(i)]; });
  return executor.Download(number, count);
}

}  // namespace facet::FACET_BACKEND
