#include "core/planes/tangents.h"

#include "core/planes/directions.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr std::size_t kDirectionsTried = 6;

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
      weight_[k] = linked || k + 1 == kNearest ? Min<float>(samples.PointsIn(other), kMostVoterWeight) : 0;
    }
  }

  // About how many of the points lie in the plane through the sample.
  FACET_KERNEL float Support(Vec3f n, float variance) const {
    const Symmetric3<float> m = Symmetric3<float>::Outer(n) * (1 / (Square(kSupportDistance) * variance));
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
};

// Whether the points around a sample lie in a plane on average, as those of a door set a little into a wall do not.
FACET_KERNEL bool IsLevelWith(const Scene& scene, Index s, const Plane& plane) {
  const float variance = scene.VarianceAlong(s, plane.normal);
  float sum = 0, points = 0;
  for (int k = -1; k < kNearest / 2; ++k) {
    const Index other = k < 0 ? s : scene.graph.neighbours[s].of[k];
    const float distance = plane.Distance(scene.samples.positions[other]);
    const float weight = ZeroUnless(Square(distance) < kClutterCost * variance, scene.samples.PointsIn(other));
    sum += weight * distance, points += weight;
  }
  return Square(sum) <= Square(kLevelDistance * points) * variance;
}

}  // namespace

Tangents FindTangents(Executor& executor, const Scene& scene, Partition clusters) {
  const Samples samples = scene.samples;
  const Tangents tangents{executor.Scratch<Index>(samples.size()), executor.Scratch<float>(samples.size())};
  const ScratchScope scope(executor);
  const Span<Facet> facets = FitFacets(executor, scene, MembersOf(executor, clusters));
  const auto planes = Tabulate<Plane>(executor, facets.size(), [=] FACET_KERNEL(Index c) {
    const Plane plane = facets[c].plane();
    return plane.points >= kLeastCorePoints && plane.gain > 0 && !facets[c].IsEdgeOn(scene.rays) ? plane : Plane{};
  });
  const auto directions =
      executor.Upload(MainDirections(executor.Download(planes), 2 * kLeastCreaseDegrees, kDirectionsTried));

  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    tangents.cores[s] = kNone;
    tangents.supports[s] = 0;
    if (clusters.of[s] == kNone) return;
    const Vec3f voted = scene.normals[s];
    const Plane& plane = planes[clusters.of[s]];
    if (std::abs(Dot(plane.normal, voted)) >= static_cast<float>(CosDegrees(kAgreeingDegrees / 2)) &&
        scene.SquaredDistance(s, plane) <= Square(kInlierDistance) && IsLevelWith(scene, s, plane)) {
      tangents.cores[s] = clusters.of[s];
      tangents.supports[s] = kHuge;
      return;
    }
    const Neighbourhood around(scene, s);
    const auto support_for = [&](Vec3f normal) {
      const bool edge_on =
          scene.rays.exact() && std::abs(Dot(normal, scene.rays.Through(samples.positions[s]))) < kEdgeOnCosine;
      return edge_on ? 0 : around.Support(normal, scene.VarianceAlong(s, normal));
    };
    float most = support_for(voted);
    for (Index d = 0; d < directions.size(); ++d) {
      const float support = support_for(directions[d]) * kMainDirectionBonus;
      if (support > most) most = support, scene.normals[s] = directions[d];
    }
    tangents.supports[s] = most;
  });
  return tangents;
}

}  // namespace facet::FACET_BACKEND
