#include "core/planes/clutter.h"

#include "core/result.h"
#include "kernels/executor/atomic.h"

namespace facet::FACET_BACKEND {
namespace {

struct Tally {
  Index points, shapeless;
};

}  // namespace

Partition GatherClutter(Executor& executor, const Scene& scene, Partition facets, Span<std::int32_t> verdicts,
                        Index min_points) {
  const Index size = facets.of.size();
  const auto body_of = executor.Scratch<Index>(size);
  const ScratchScope scope(executor);
  const UnionFind sets = NewUnionFind(executor, size);
  const auto tallies = executor.Scratch<Tally>(size);
  executor.ForEachWide(size, [=] FACET_KERNEL(Index s) {
    tallies[s] = {};
    if (facets.of[s] == kNone && verdicts[s] != kOutlier)
      JoinNeighbours(scene.graph, s, scene.graph.linked[s] & Around(scene.graph, s, facets.of).Equal(kNone), sets);
  });
  executor.ForEach(size, [=] FACET_KERNEL(Index s) {
    const Index root = body_of[s] = sets.Find(s), points = scene.samples.PointsIn(s);
    if (facets.of[s] != kNone || verdicts[s] == kOutlier) return;
    AtomicAdd(tallies[root].points, points);
    if (scene.traits[s].shapeless > 0) AtomicAdd(tallies[root].shapeless, points);
  });
  const auto is_body = [=] FACET_KERNEL(Index root) {
    return tallies[root].points >= Max<float>(kLeastCorePoints, min_points) &&
           2 * tallies[root].shapeless > tallies[root].points;
  };
  const Layout bodies = LayOut(executor, size, is_body);
  executor.ForEach(size,
                   [=] FACET_KERNEL(Index s) { body_of[s] = is_body(body_of[s]) ? bodies.begin[body_of[s]] : kNone; });
  return {body_of, bodies.total};
}

}  // namespace facet::FACET_BACKEND
