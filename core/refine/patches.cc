#include "core/refine/patches.h"

#include "core/refine/planes.h"
#include "kernels/scalar_math.h"
#include "kernels/union_find.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr float kCoreDegrees = 12.f;
constexpr float kCoreDistance = 2.f;  // Distances are in noise.
constexpr float kCoreRoughness = 3.f;
constexpr float kCorePoints = 200.f;
constexpr float kPatchDegrees = 20.f;
constexpr float kPatchDistance = 2.f;
constexpr float kSupportDistance = 2.5f;
constexpr float kMainDirectionBonus = 1.8f;
constexpr float kSupportCap = 12.f;
constexpr Index kMinPatchPoints = 4;
constexpr int kMainDirections = 6;

// A sample and its linked neighbours, laid out for vector units.
class Neighbourhood {
 public:
  FACET_KERNEL Neighbourhood(const Scene& scene, Index s) {
    const Samples& samples = scene.samples;
    for (int k = 0; k < kNearest; ++k) {
      // The sample itself takes the place of its farthest neighbour.
      const bool linked = k + 1 < kNearest && (scene.graph.linked[s] >> k & 1);
      const Index other = linked ? scene.graph.neighbours[s].of[k] : s;
      const Vec3f offset = samples.positions[other] - samples.positions[s];
      const Symmetric3<float>& c = samples.covariances[other];
      xx_[k] = c.xx + offset.x * offset.x, yy_[k] = c.yy + offset.y * offset.y, zz_[k] = c.zz + offset.z * offset.z;
      xy_[k] = c.xy + offset.x * offset.y, xz_[k] = c.xz + offset.x * offset.z, yz_[k] = c.yz + offset.y * offset.z;
      weight_[k] = linked || k + 1 == kNearest ? Min<float>(samples.PointsIn(other), kSupportCap) : 0;
    }
    per_limit_ = 1 / Square(kSupportDistance * samples.lengths[s].noise);
  }

  // About how many of the points lie in the plane through the sample.
  FACET_KERNEL float Support(Vec3f n) const {
    const Symmetric3<float> m = Symmetric3<float>::Outer(n) * per_limit_;
    float shares[kNearest];
    FACET_SIMD()
    for (int k = 0; k < kNearest; ++k) {
      const float misfit =
          m.xx * xx_[k] + m.yy * yy_[k] + m.zz * zz_[k] + 2 * (m.xy * xy_[k] + m.xz * xz_[k] + m.yz * yz_[k]);
      shares[k] = weight_[k] * Max(1 - misfit, 0.f);
    }
    return SumOf16(shares);
  }

 private:
  float xx_[kNearest], yy_[kNearest], zz_[kNearest], xy_[kNearest], xz_[kNearest], yz_[kNearest], weight_[kNearest];
  float per_limit_;
};

// Numbers the patches. Scraps, which are most of them in foliage, would only burden the host: the facets around them
// take their samples later.
Partition WithoutScraps(Executor& executor, const Samples& samples, Partition clusters, UnionFind sets,
                        Span<Index> into) {
  const auto points = Fill(executor, executor.Scratch<Index>(into.size()), Index{0});
  executor.ForEach(into.size(), [=] FACET_KERNEL(Index s) {
    into[s] = sets.Find(s);
    if (clusters.of[s] != kNone && AtomicLoad(points[into[s]]) < kMinPatchPoints)
      AtomicAdd(points[into[s]], samples.PointsIn(s));
  });
  const Layout kept = LayOut(executor, into.size(), [=] FACET_KERNEL(Index s) { return points[s] >= kMinPatchPoints; });
  executor.ForEach(into.size(), [=] FACET_KERNEL(Index s) {
    into[s] = points[into[s]] >= kMinPatchPoints ? kept.begin[into[s]] : kNone;
  });
  return {into, kept.total};
}

}  // namespace

Partition SplitIntoPatches(Executor& executor, const Scene& scene, Span<Tensor> tensors, Partition clusters,
                           Span<Index> into) {
  const ScratchScope scope(executor);
  const Samples samples = scene.samples;
  executor.ForEach(samples.size(), [=] FACET_KERNEL(Index s) { scene.normals[s] = tensors[s].normal; });
  std::vector<Plane> host_planes = PlanesOf(SumParts(executor, scene, clusters));
  for (Plane& plane : host_planes) {
    if (plane.points < kCorePoints || plane.thickness > kCoreRoughness * plane.noise) plane.normal = {};
  }
  const auto planes = executor.Upload(host_planes);
  const auto directions = executor.Upload(MainDirections(host_planes, kMainDirections));

  const auto cores = executor.Scratch<Index>(samples.size());
  const auto core_cosine = static_cast<float>(CosDegrees(kCoreDegrees));
  const auto supports = executor.Scratch<float>(samples.size());
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    supports[s] = 0;
    cores[s] = kNone;
    if (clusters.of[s] == kNone) return;
    const Plane& plane = planes[clusters.of[s]];
    if (std::abs(Dot(plane.normal, tensors[s].normal)) >= core_cosine &&
        MeanSquareDistance(samples, s, plane) <= Square(kCoreDistance * samples.lengths[s].noise)) {
      supports[s] = kHuge;
      cores[s] = clusters.of[s];
      return;
    }
    const Neighbourhood around(scene, s);
    Vec3f best = tensors[s].normal;
    float most = around.Support(best);
    const auto consider = [&](Vec3f normal, float bonus) {
      const float support = around.Support(normal) * bonus;
      if (support > most) most = support, best = normal;
    };
    for (Index d = 0; d < directions.size(); ++d) consider(directions[d], kMainDirectionBonus);
    scene.normals[s] = best;
    supports[s] = most;
  });

  const UnionFind sets = NewUnionFind(executor, samples.size());
  const auto patch_cosine = static_cast<float>(CosDegrees(kPatchDegrees));
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    if (clusters.of[s] == kNone) return;
    if (cores[s] != kNone) {
      const Index same = scene.graph.linked[s] & Around(scene.graph, s, cores).Equal(cores[s]);
      Index mask = same & scene.graph.close[s];
      if (mask != same && IsLine(samples, s)) {
        for (Index far = same & ~mask; far != 0; far &= far - 1) {
          if (IsLine(samples, scene.graph.neighbours[s].of[LowestBit(far)])) mask |= far & -far;
        }
      }
      return JoinNeighbours(scene.graph, s, mask, sets);
    }
    const float limit = Square(kPatchDistance * samples.lengths[s].noise);
    Index best = s;
    scene.graph.ForEach(s, scene.graph.linked[s] & scene.graph.close[s], [&](Index other) {
      if (supports[other] <= supports[best]) return;
      const Vec3f normal = scene.normals[other];
      const float distance = Dot(normal, samples.positions[s] - samples.positions[other]);
      if (std::abs(Dot(normal, scene.normals[s])) >= patch_cosine &&
          Square(distance) + samples.covariances[s].Along(normal) <= limit) {
        best = other;
      }
    });
    sets.Join(s, best);
  });
  return WithoutScraps(executor, samples, clusters, sets, into);
}

}  // namespace facet::FACET_BACKEND
