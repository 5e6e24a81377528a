#include "core/planes/bodies.h"

#include "core/result.h"
#include "kernels/executor/atomic.h"

namespace facet::FACET_BACKEND {
namespace {

struct Tally {
  Index points, shapeless;

  FACET_KERNEL bool IsClutter() const { return 2 * shapeless > points; }
};

}  // namespace

Bodies GatherBodies(Executor& executor, const Scene& scene, Partition facets, Span<std::int32_t> verdicts,
                    Index min_points, bool veils) {
  const Index size = facets.of.size();
  const auto body_of = executor.Scratch<Index>(size);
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
    return tallies[root].points >= Max<float>(kLeastCorePoints / 2, min_points) &&
           (!veils || tallies[root].IsClutter());
  };
  const Layout bodies = LayOut(executor, size, is_body);
  const auto shapes = executor.Scratch<Shape>(bodies.total);
  executor.ForEach(size, [=] FACET_KERNEL(Index s) {
    if (is_body(s)) shapes[bodies.begin[s]] = tallies[s].IsClutter() ? Shape::kClutter : Shape::kCurved;
    body_of[s] = is_body(body_of[s]) ? bodies.begin[body_of[s]] : kNone;
  });
  return {{body_of, bodies.total}, shapes};
}

}  // namespace facet::FACET_BACKEND
