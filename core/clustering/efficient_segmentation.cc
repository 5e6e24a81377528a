#include "core/clustering/efficient_segmentation.h"

#include "core/clustering/lightest_edges.h"
#include "kernels/spatial/union_find.h"

namespace facet::FACET_BACKEND {
namespace {

struct Size {
  Index samples = 0, points = 0;

  FACET_HD void operator+=(Size other) { samples += other.samples, points += other.points; }
};

Partition JoinFreeEdges(Executor& executor, const Graph& graph, EdgeWeights weights, Span<Index> into) {
  const ScratchScope scope(executor);
  const UnionFind sets = NewUnionFind(executor, into.size());
  executor.ForEachWide(into.size(), [=] FACET_KERNEL(Index s) {
    if (weights.words[s] == kNoWord) return;
    const Index free = weights.by_word ? Around(graph, s, weights.words).Equal(weights.words[s])
                                       : MaskOf16([&](int k) { return weights(s, graph.neighbours[s].of[k]) == 0; });
    JoinNeighbours(graph, s, graph.linked[s] & free, sets);
  });
  const Index count = NumberSets(executor, sets, into);
  executor.ForEach(into.size(), [=] FACET_KERNEL(Index s) {
    if (weights.words[s] == kNoWord) into[s] = kNone;
  });
  return {into, count};
}

}  // namespace

Partition SegmentEfficiently(Executor& executor, const Samples& samples, const Graph& graph, Span<Tensor> tensors,
                             Span<std::int8_t> words, const Options& options) {
  const ScratchScope scope(executor);
  const EdgeWeights weights{tensors, words, options.distance == EdgeDistance::kByWord};
  const Partition groups = JoinFreeEdges(executor, graph, weights, executor.Scratch<Index>(samples.size()));
  const auto group_sizes =
      SumGroups<Size>(executor, MembersOf(executor, groups), [=] FACET_KERNEL(Size & size, Index, Index s) {
        size += {1, samples.PointsIn(s)};
      });
  std::vector<GroupEdge> edges;
  std::vector<Size> sizes;
  std::tie(edges, sizes) = executor.DownloadAll(LightestEdges(executor, graph, groups, weights), group_sizes);

  Forest forest(groups.count);
  std::vector<float> internal(groups.count);
  const auto join_where = [&](auto rule) {
    for (const auto& edge : edges) {
      const Index a = forest.Find(edge.ends.a), b = forest.Find(edge.ends.b);
      if (a == b || !rule(a, b, edge.weight)) continue;
      forest.Attach(b, a);
      sizes[a] += sizes[b];
      internal[a] = edge.weight;
    }
  };
  const auto limit = [&](Index c) { return internal[c] + options.merge_threshold / sizes[c].samples; };
  const auto is_small = [&](Index c) { return sizes[c].samples < options.min_region_points; };
  join_where([&](Index a, Index b, float weight) { return weight <= Min(limit(a), limit(b)); });
  if (!options.refine) join_where([&](Index a, Index b, float) { return is_small(a) || is_small(b); });

  const Index least_points = options.refine ? 1 : options.min_region_points;
  Index count = 0;
  const auto numbers = forest.Number([&](Index root) { return sizes[root].points >= least_points; }, count);
  return Renumber(executor, groups, numbers, count, executor.Allocate<Index>(samples.size()));
}

}  // namespace facet::FACET_BACKEND
