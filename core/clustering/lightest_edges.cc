#include "core/clustering/lightest_edges.h"

#include "kernels/executor/atomic.h"

namespace facet::FACET_BACKEND {
namespace {

// A link's weight above its number, so that links compare by weight and no two are equal.
using Link = std::uint64_t;
constexpr Link kNoLink = ~Link{0};

FACET_KERNEL Link LinkOf(float weight, Index sample, int neighbour) {
  return Link{BitCast<std::uint32_t>(weight)} << 32 | (sample * kNearest + neighbour);
}

FACET_KERNEL float WeightOf(Link link) { return BitCast<float>(static_cast<std::uint32_t>(link >> 32)); }

// Keeps the least link of each pair of groups, whatever the order in which threads offer them. A slot needs no key,
// since its link tells its pair.
struct LinkTable {
  Span<Link> slots;  // More than there are pairs.
  Span<Neighbours> neighbours;
  Span<Index> group_of;

  FACET_KERNEL GroupPair EndsOf(Link link) const {
    const Index sample = static_cast<Index>(link) / kNearest;
    return GroupPair::Of(group_of[sample], group_of[neighbours[sample].of[link % kNearest]]);
  }

  FACET_KERNEL void Offer(GroupPair ends, Link link) const {
    const std::uint64_t hash = Hash(std::uint64_t{ends.a} << 32 | ends.b) >> 32;
    for (Index slot = hash * slots.size() >> 32;; slot = slot + 1 < slots.size() ? slot + 1 : 0) {
      Link held = AtomicLoad(slots[slot]);
      if (held == kNoLink && AtomicReplace(slots[slot], held, link)) return;
      if (EndsOf(held) != ends) continue;
      while (link < held && !AtomicReplace(slots[slot], held, link)) continue;
      return;
    }
  }
};

}  // namespace

Span<GroupEdge> LightestEdges(Executor& executor, const Graph& graph, Partition groups, EdgeWeights weights) {
  const Crossings crossings = FindCrossings(executor, graph, groups);
  const Index count = executor.Scan(
      groups.of.size(), [=] FACET_KERNEL(Index s) { return crossings.CountAt(s); },
      [] FACET_KERNEL(Index, Index, Index) {});
  const LinkTable table{Fill(executor, executor.Scratch<Link>(count + count / 8 + 1), kNoLink), graph.neighbours,
                        groups.of};
  executor.ForEachWide(groups.of.size(), [=] FACET_KERNEL(Index s) {
    crossings.ForEachAt(s, [&](GroupPair ends, Index links) {
      Link lightest = kNoLink;
      for (; links != 0; links &= links - 1) {
        const int k = LowestBit(links);
        lightest = Min(lightest, LinkOf(weights(s, graph.neighbours[s].of[k]), s, k));
      }
      table.Offer(ends, lightest);
    });
  });

  const auto used =
      Select(executor, table.slots.size(), [=] FACET_KERNEL(Index i) { return table.slots[i] != kNoLink; });
  const auto links = Tabulate<Link>(executor, used.size(), [=] FACET_KERNEL(Index i) { return table.slots[used[i]]; });
  executor.SortByKey(links, used);
  return Tabulate<GroupEdge>(executor, links.size(), [=] FACET_KERNEL(Index i) {
    return GroupEdge{table.EndsOf(links[i]), WeightOf(links[i])};
  });
}

}  // namespace facet::FACET_BACKEND
