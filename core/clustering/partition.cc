#include "core/clustering/partition.h"

namespace facet::FACET_BACKEND {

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

Crossings FindCrossings(Executor& executor, const Graph& graph, Partition partition) {
  const auto firsts = executor.Scratch<std::uint16_t>(partition.of.size());
  executor.ForEachWide(firsts.size(), [=] FACET_KERNEL(Index s) {
    const Around groups(graph, s, partition.of);
    const Index foreign =
        graph.linked[s] & MaskOf16([&](int k) { return (groups.of[k] != partition.of[s]) & (groups.of[k] != kNone); });
    Index first = 0;
    groups.ForEachValue(partition.of[s] == kNone ? 0 : foreign, [&](Index, Index links) { first |= links & -links; });
    firsts[s] = first;
  });
  return {graph, partition.of, firsts};
}

Borders FindBorders(Executor& executor, const Graph& graph, Partition partition) {
  const Index size = partition.of.size();
  const int bits = BitWidth(partition.count);
  const Crossings found = FindCrossings(executor, graph, partition);
  const Layout places = LayOut(executor, size, [=] FACET_KERNEL(Index s) { return found.CountAt(s); });
  const auto keys = executor.Scratch<std::uint64_t>(places.total);
  const auto members = executor.Scratch<Index>(places.total);
  const auto crossings = executor.Scratch<Crossing>(places.total);
  executor.ForEachWide(size, [=] FACET_KERNEL(Index s) {
    Index place = places.begin[s];
    found.ForEachAt(s, [&](GroupPair pair, Index links) {
      keys[place] = std::uint64_t{pair.a} << bits | pair.b;
      members[place] = place;
      crossings[place++] = {s, links};
    });
  });
  executor.SortByKey(keys, members, 2 * bits);
  const auto begin = Select(executor, places.total + 1, [=] FACET_KERNEL(Index i) {
    return i == 0 || i == places.total || keys[i] != keys[i - 1];
  });
  return {{members, begin}, crossings, keys, bits};
}

}  // namespace facet::FACET_BACKEND
