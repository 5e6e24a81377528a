#include "core/partition.h"

namespace facet::FACET_BACKEND {
namespace {

// The links of a sample that are its nearest to each other group.
FACET_KERNEL Index FirstCrossings(const Graph& graph, Partition partition, Index s) {
  const Index own = partition.of[s];
  if (own == kNone) return 0;
  Index groups[kNearest];
  Index foreign = 0;
  for (int k = 0; k < kNearest; ++k) {
    groups[k] = partition.of[graph.linked[s] >> k & 1 ? graph.neighbours[s].of[k] : s];
    foreign |= Index{groups[k] != own && groups[k] != kNone} << k;
  }
  Index crossings = 0;
  while (foreign != 0) {
    const int first = std::countr_zero(foreign);
    crossings |= 1u << first;
    Index same = 0;
    for (int k = 0; k < kNearest; ++k) same |= Index{groups[k] == groups[first]} << k;
    foreign &= ~same;
  }
  return crossings;
}

}  // namespace

Partition Renumber(Executor& executor, Partition partition, const std::vector<Index>& numbers, Index count,
                   Span<Index> into) {
  const ScratchScope scope(executor);
  const auto number_of = executor.Upload(numbers);
  executor.ForEach(into.size(), [=] FACET_KERNEL(Index s) {
    into[s] = partition.of[s] == kNone ? kNone : number_of[partition.of[s]];
  });
  return {into, count};
}

Groups MembersOf(Executor& executor, Partition partition) {
  return GroupBy(executor, partition.of.size(), partition.count, [=] FACET_KERNEL(Index s) { return partition.of[s]; });
}

Borders FindBorders(Executor& executor, const Graph& graph, Partition partition) {
  const Index size = partition.of.size();
  const int bits = std::bit_width(partition.count);
  const auto crossings = executor.Scratch<std::uint16_t>(size);
  executor.ForEachWide(size, [=] FACET_KERNEL(Index s) { crossings[s] = FirstCrossings(graph, partition, s); });
  const Layout places = LayOut(executor, size, [=] FACET_KERNEL(Index s) { return std::popcount(crossings[s]); });
  const auto keys = executor.Scratch<std::uint64_t>(places.total);
  const auto members = executor.Scratch<Index>(places.total);
  executor.ForEach(size, [=] FACET_KERNEL(Index s) {
    Index place = places.begin[s];
    graph.ForEach(s, crossings[s], [&](Index other) {
      const Index a = partition.of[s], b = partition.of[other];
      keys[place] = std::uint64_t{Min(a, b)} << bits | Max(a, b);
      members[place++] = s;
    });
  });
  executor.SortByKey(keys, members, 2 * bits);
  const auto begin = Select(executor, places.total + 1, [=] FACET_KERNEL(Index i) {
    return i == 0 || i == places.total || keys[i] != keys[i - 1];
  });
  const auto pairs = Tabulate<std::uint64_t>(executor, begin.size() - 1, [=] FACET_KERNEL(Index border) {
    const std::uint64_t key = keys[begin[border]];
    return key >> bits << 32 | (key & ((std::uint64_t{1} << bits) - 1));
  });
  return {pairs, {members, begin}};
}

}  // namespace facet::FACET_BACKEND
