#include "core/refine/label_points.h"

#include "core/refine/candidates.h"
#include "core/result.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr float kPointLimit = 4.5f;  // Both in tolerances.
constexpr float kRescueLimit = 3.f;
constexpr float kStragglerGap = 0.75f;  // Over beta.
// A facet's cost is in squared thicknesses.
constexpr float kPointVote = 0.2f;  // Less this for each neighbour in it,
constexpr float kLogWeight = 0.5f;  // plus this times the log of its thickness,
constexpr float kSideWeight = 4;    // plus this times the square of how far the point is on a rival's wrong side,
constexpr float kSideCap = 2.25f;   // counted up to this.
constexpr float kSideShare = 0.6f;  // A facet is on one side if its mean height is this much of its mean distance,
constexpr float kSideNoise = 0.3f;  // with this many thicknesses added to each distance.

// The facets that compete for the points of one cell.
//
// Nearest plane wins is wrong at a crease, because each plane runs on past it. So a facet is also charged for a point
// that is on the other side of a rival's plane from the facet's own samples. That puts the border along the direction
// of the noise, which for a range sensor is the ray.
class Rivals {
 public:
  FACET_KERNEL Rivals(const Scene& scene, Span<Index> facet_of, Span<Plane> planes, Index s, Index mask) {
    const Samples& samples = scene.samples;
    const Vec3f position = samples.positions[s];
    const float points = samples.PointsIn(s);
    ForEachFacetNear(scene.graph, facet_of, s, mask, [&](Index facet, int votes) {
      const Plane& plane = planes[facet];
      // No point is further from the cell's mean than this.
      const float spread = std::sqrt(Max(samples.covariances[s].Along(plane.normal), 0.f) * points);
      if (count_ == kMost || std::abs(plane.Distance(position)) - spread > kPointLimit * plane.Tolerance()) return;
      facets_[count_] = facet;
      planes_[count_] = plane;
      costs_[count_++] = kLogWeight * plane.log_thickness - kPointVote * votes;
    });
    if (count_ < 2) return;

    float heights[kMost][kMost] = {}, distances[kMost][kMost] = {};
    const auto take = [&](Index other) {
      int a = 0;
      while (a < count_ && facets_[a] != facet_of[other]) ++a;
      const float weight = samples.PointsIn(other);
      for (int b = 0; a < count_ && b < count_; ++b) {
        const float height = planes_[b].Distance(samples.positions[other]);
        heights[a][b] += weight * height;
        distances[a][b] += weight * (std::abs(height) + kSideNoise * planes_[b].thickness);
      }
    };
    take(s);
    scene.graph.ForEach(s, mask, take);
    for (int a = 0; a < count_; ++a) {
      for (int b = 0; b < count_; ++b) {
        const bool one_sided = a != b && std::abs(heights[a][b]) > kSideShare * distances[a][b];
        sides_[a][b] = one_sided ? std::copysign(1.f, heights[a][b]) : 0;
      }
    }
  }

  // kNone if the point is more than `limit` tolerances from every plane.
  FACET_KERNEL Index Likeliest(Vec3f point, float limit) const {
    if (count_ == 1) return std::abs(planes_[0].Distance(point)) <= limit * planes_[0].Tolerance() ? facets_[0] : kNone;
    float heights[kMost];
    for (int a = 0; a < count_; ++a) heights[a] = planes_[a].Distance(point) / planes_[a].thickness;
    float least = kHuge;
    Index best = kNone;
    for (int a = 0; a < count_; ++a) {
      if (std::abs(heights[a]) * planes_[a].thickness > limit * planes_[a].Tolerance()) continue;
      float cost = costs_[a] + Square(heights[a]);
      for (int b = 0; b < count_; ++b) cost += kSideWeight * Square(Clamp(sides_[a][b] * heights[b], -kSideCap, 0.f));
      if (cost < least) least = cost, best = facets_[a];
    }
    return best;
  }

 private:
  static constexpr int kMost = 4;

  int count_ = 0;
  Index facets_[kMost];
  Plane planes_[kMost];
  float costs_[kMost];
  float sides_[kMost][kMost];  // The side of b's plane that a lies on; 0 for both or neither.
};

// A lone point that only just joins the surface beside it, as the first shadow point behind an edge does.
FACET_KERNEL bool IsStraggler(const Scene& scene, Span<Vec3f> points, Index s) {
  const Samples& samples = scene.samples;
  if (samples.PointsIn(s) > 1 || scene.graph.joined[s] == 0) return false;
  for (int k = 0; k < kNearest; ++k) {
    const Index other = scene.graph.neighbours[s].of[k];
    for (Index i = samples.first_point[other]; other != s && i < samples.first_point[other + 1]; ++i) {
      if (SquaredNorm(points[i] - samples.positions[s]) < Square(kStragglerGap * samples.lengths[s].beta)) return false;
    }
  }
  return true;
}

}  // namespace

Span<std::int32_t> LabelPoints(Executor& executor, const Cloud& cloud, const Scene& scene, Partition facets,
                               Span<Plane> planes, const std::vector<Index>& host_surface_of,
                               Span<std::int32_t> verdicts, bool rescue) {
  const ScratchScope scope(executor);
  const auto surface_of = executor.Upload(host_surface_of);
  const auto labels = executor.Allocate<std::int32_t>(cloud.size());
  executor.ForEachWide(verdicts.size(), [=] FACET_KERNEL(Index s) {
    const bool outlier = verdicts[s] == kOutlier;
    const auto in_reach = [&](int k) {
      const Vec3f offset = scene.samples.positions[scene.graph.neighbours[s].of[k]] - scene.samples.positions[s];
      return SquaredNorm(offset) <= Square(scene.samples.lengths[s].reach);
    };
    const Index mask = outlier && rescue ? scene.graph.close[s] | MaskOf16(in_reach) : scene.graph.linked[s];
    const std::int32_t otherwise = rescue && IsStraggler(scene, cloud.points, s) ? kOutlier : verdicts[s];
    const Rivals rivals(scene, facets.of, planes, s, mask);
    for (Index i = scene.samples.first_point[s]; i < scene.samples.first_point[s + 1]; ++i) {
      const Index facet = rivals.Likeliest(cloud.points[i], outlier ? kRescueLimit : kPointLimit);
      labels[i] = facet == kNone ? otherwise : static_cast<std::int32_t>(surface_of[facet] + 1);
    }
  });
  return labels;
}

}  // namespace facet::FACET_BACKEND
