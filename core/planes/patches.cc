#include "core/planes/patches.h"

#include "kernels/math/scalar_math.h"
#include "kernels/spatial/union_find.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr Index kMinPatchPoints = 4;  // Any three lie in a plane.

// The links to the rest of a sample's core. Only scan lines hold together across a wide gap.
FACET_KERNEL Index CoreLinks(const Scene& scene, Span<Index> cores, Index s) {
  const Index same = scene.graph.linked[s] & Around(scene.graph, s, cores).Equal(cores[s]);
  Index links = same & scene.graph.close[s];
  if (links == same || !scene.traits[s].line) return links;
  for (Index far = same & ~links; far != 0; far &= far - 1) {
    if (scene.traits[scene.graph.neighbours[s].of[LowestBit(far)]].line) links |= far & -far;
  }
  return links;
}

// The sample itself if it follows no other.
FACET_KERNEL Index Leader(const Scene& scene, Span<float> supports, Index s) {
  const Samples& samples = scene.samples;
  Index best = s;
  scene.graph.ForEach(s, scene.graph.linked[s] & scene.graph.close[s], [&](Index other) {
    if (supports[other] <= supports[best]) return;
    const Vec3f normal = scene.normals[other];
    const float distance = Dot(normal, samples.positions[s] - samples.positions[other]);
    if (std::abs(Dot(normal, scene.normals[s])) >= static_cast<float>(CosDegrees(kAgreeingDegrees)) &&
        Square(distance) + samples.covariances[s].Along(normal) <=
            Square(kInlierDistance) * scene.VarianceAlong(s, normal)) {
      best = other;
    }
  });
  return best;
}

// A cell of dust has points enough for a patch, so it must be thin as well.
FACET_KERNEL bool MaySeed(const Scene& scene, Index s) {
  const Lengths& lengths = scene.samples.lengths[s];
  return scene.normals[s] != Vec3f{} && (!lengths.dusty || scene.samples.covariances[s].Along(scene.normals[s]) <=
                                                               Square(kInlierDistance * lengths.noise));
}

}  // namespace

Partition GatherPatches(Executor& executor, const Scene& scene, const Tangents& tangents, Span<Index> into) {
  const ScratchScope scope(executor);
  const Index size = into.size();
  const UnionFind sets = NewUnionFind(executor, size);
  executor.ForEachWide(size, [=] FACET_KERNEL(Index s) {
    if (tangents.cores[s] != kNone) {
      JoinNeighbours(scene.graph, s, CoreLinks(scene, tangents.cores, s), sets);
    } else {
      sets.Join(s, Leader(scene, tangents.supports, s));
    }
  });

  // Scraps, which most patches in foliage are, would only burden the host. The facets around them take their samples.
  const auto points = Fill(executor, executor.Scratch<Index>(size), Index{0});
  executor.ForEach(size, [=] FACET_KERNEL(Index s) {
    const Index root = into[s] = sets.Find(s);
    if (MaySeed(scene, s) && AtomicLoad(points[root]) < kMinPatchPoints) {
      AtomicAdd(points[root], scene.samples.PointsIn(s));
    }
  });
  const Layout kept = LayOut(executor, size, [=] FACET_KERNEL(Index s) { return points[s] >= kMinPatchPoints; });
  executor.ForEach(
      size, [=] FACET_KERNEL(Index s) { into[s] = points[into[s]] >= kMinPatchPoints ? kept.begin[into[s]] : kNone; });
  return {into, kept.total};
}

}  // namespace facet::FACET_BACKEND
