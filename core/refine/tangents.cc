#include "core/refine/tangents.h"

#include "kernels/math/scalar_math.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr float kMinCorePoints = 200;
constexpr float kMaxCoreDegrees = 12;
constexpr float kMaxCoreThickness = 3;  // These three are over the noise.
constexpr float kMaxCoreDistance = 2;
constexpr float kSupportDistance = 2.5f;
constexpr int kMainDirections = 6;
// Any two scan lines share a plane, so a direction that the scene is known to have needs less support than a new one.
constexpr float kMainDirectionBonus = 1.8f;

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

}  // namespace

Tangents FindTangents(Executor& executor, const Scene& scene, Span<Tensor> tensors, Partition clusters) {
  const Samples samples = scene.samples;
  const Tangents tangents{executor.Scratch<Index>(samples.size()), executor.Scratch<float>(samples.size())};
  const ScratchScope scope(executor);
  executor.ForEach(samples.size(), [=] FACET_KERNEL(Index s) {
    scene.normals[s] = tensors[s].normal;
    tangents.cores[s] = kNone;
    tangents.supports[s] = 0;
  });
  const Span<Part> parts = SumParts(executor, scene, MembersOf(executor, clusters));
  const auto planes = Tabulate<Plane>(executor, parts.size(), [=] FACET_KERNEL(Index c) {
    if (parts[c].points() < kMinCorePoints) return Plane{};
    const Plane plane = PlaneOf(parts[c], parts[c].moments.Fit());
    return plane.thickness > kMaxCoreThickness * plane.noise ? Plane{} : plane;
  });
  const auto directions = executor.Upload(MainDirections(executor.Download(planes), kMainDirections));

  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    if (clusters.of[s] == kNone) return;
    const Plane& plane = planes[clusters.of[s]];
    if (std::abs(Dot(plane.normal, tensors[s].normal)) >= static_cast<float>(CosDegrees(kMaxCoreDegrees)) &&
        MeanSquareDistance(samples, s, plane) <= Square(kMaxCoreDistance * samples.lengths[s].noise)) {
      tangents.cores[s] = clusters.of[s];
      tangents.supports[s] = kHuge;
      return;
    }
    const Neighbourhood around(scene, s);
    float most = around.Support(tensors[s].normal);
    for (Index d = 0; d < directions.size(); ++d) {
      const float support = around.Support(directions[d]) * kMainDirectionBonus;
      if (support > most) most = support, scene.normals[s] = directions[d];
    }
    tangents.supports[s] = most;
  });
  return tangents;
}

}  // namespace facet::FACET_BACKEND
