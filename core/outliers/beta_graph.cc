#include "core/outliers/beta_graph.h"

#include "kernels/executor/algorithms.h"

namespace facet::FACET_BACKEND {

// Joining each point to its nearest neighbours settles all but crowded spots. Their points search the tree, passing
// over nodes already known to be wholly in their own component, which keeps a large beta from being quadratic.
BetaGraph JoinPoints(Executor& executor, const Cloud& cloud, float beta) {
  const Index count = cloud.size();
  const BetaGraph graph{NewUnionFind(executor, count),
                        Tabulate<Index>(executor, count + 1, [] FACET_KERNEL(Index i) { return i; }),
                        Fill(executor, executor.Scratch<float>(count), beta), executor.Scratch<Index>(count)};
  const ScratchScope scope(executor);
  const BoxTree tree = BuildBoxTree(executor, cloud.points);
  const UnionFind sets = graph.components;
  const float limit = Min(beta * beta, 1e38f);
  executor.ForEachWide(CeilDiv(count, kLanes), [=] FACET_KERNEL(Index pack) {
    const Nearest<> nearest(tree, pack * kLanes);
    for (Index lane = 0, i = pack * kLanes; lane < kLanes && i < count; ++lane, ++i) {
      Index degree = 0;
      for (; degree < kNearest && nearest.squared_distance(degree, lane) <= limit; ++degree) {
        sets.Join(i, nearest.index(degree, lane));
      }
      graph.degree[i] = degree;
    }
  });

  // A node is whole if its points are in one component, as they are if its box is within beta across.
  const auto whole = executor.Scratch<std::uint8_t>(tree.boxes.size());
  for (int level = 0; level < tree.levels; ++level) {
    executor.ForEach(tree.NodesAt(level), [=] FACET_KERNEL(Index node) {
      const Box& box = tree.BoxOf(level, node);
      const bool small = SquaredNorm(box.high - box.low) <= limit;
      const Index first = tree.FirstPoint(level, node);
      bool one = true;
      for (Index i = first; i < tree.FirstPoint(level, node + 1); i += level == 0 ? 1 : 4 << 2 * level) {
        if (small) sets.Join(first, i);
        one = one && sets.Find(i) == sets.Find(first) &&
              (level == 0 || whole[tree.level_begin[level - 1] + (i >> (2 + 2 * level))]);
      }
      whole[tree.level_begin[level] + node] = one;
    });
  }
  executor.ForEachHeavy(count, [=] FACET_KERNEL(Index i) {
    if (graph.degree[i] < kNearest) return;
    const Vec3f point = cloud.points[i];
    tree.WalkFrom(i / BoxTree::kLeafSize, [&](int level, Index node) {
      if (tree.BoxOf(level, node).SquaredDistance(point.x, point.y, point.z) > limit) return false;
      const Index first = tree.FirstPoint(level, node);
      if (whole[tree.level_begin[level] + node] && sets.Find(first) == sets.Find(i)) return false;
      for (Index j = first; level == 0 && j < tree.FirstPoint(0, node + 1); ++j) {
        if (SquaredNorm(point - cloud.points[j]) <= limit) sets.Join(i, j);
      }
      return true;
    });
  });
  return graph;
}

BetaGraph JoinCells(Executor& executor, const Samples& samples, const Graph& graph) {
  const BetaGraph cells{NewUnionFind(executor, samples.size()), samples.first_point,
                        executor.Scratch<float>(samples.size()), executor.Scratch<Index>(samples.size())};
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    JoinNeighbours(graph, s, graph.joined[s], cells.components);
    Index degree = samples.PointsIn(s) - 1;
    for (int k = 0; k < kNearest; ++k)
      degree += (graph.joined[s] >> k & 1) * samples.PointsIn(graph.neighbours[s].of[k]);
    cells.beta[s] = samples.lengths[s].beta;
    cells.degree[s] = Min<Index>(degree, kNearest);
  });
  return cells;
}

}  // namespace facet::FACET_BACKEND
