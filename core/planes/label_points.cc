#include "core/planes/label_points.h"

#include "core/planes/candidates.h"
#include "core/result.h"

namespace facet::FACET_BACKEND {
namespace {

// The facets that compete for the points of one cell.
//
// Nearest plane wins is wrong at a crease, because each plane runs on past it. A point is only likely to have come from
// a facet if the likeliest place that it came from, along its ray, is on the facet's own side of each rival's plane.
class Rivals {
 public:
  FACET_KERNEL Rivals(const Scene& scene, Span<Index> facet_of, Span<Plane> planes, Index s) {
    const Index mask = scene.graph.linked[s];
    const Samples& samples = scene.samples;
    const Vec3f position = samples.positions[s];
    const float points = samples.PointsIn(s);
    ForEachFacetNear(scene.graph, facet_of, s, mask, kNone, [&](Index facet, int links) {
      const Plane& plane = planes[facet];
      // No point is further from the cell's mean than this.
      const float spread = std::sqrt(Max(samples.covariances[s].Along(plane.normal), 0.f) * points);
      const float variance = scene.VarianceAlong(s, plane.normal);
      const float tolerance = std::sqrt(variance * Max(plane.variance, 1.f));
      if (count_ == kMost || std::abs(plane.Distance(position)) - spread > kMostPointDistance * tolerance) return;
      rivals_[count_++] = {facet, plane, tolerance, variance,
                           plane.log_variance - kBoundaryCost / 2 * links / kNearest};
    });
    if (count_ < 2) return;

    float heights[kMost][kMost] = {}, distances[kMost][kMost] = {};
    const auto take = [&](Index other) {
      int a = 0;
      while (a < count_ && rivals_[a].facet != facet_of[other]) ++a;
      const float weight = samples.PointsIn(other);
      for (int b = 0; a < count_ && b < count_; ++b) {
        const float height = rivals_[b].plane.Distance(samples.positions[other]);
        heights[a][b] += weight * height;
        distances[a][b] += weight * std::abs(height);
      }
    };
    take(s);
    scene.graph.ForEach(s, mask, take);
    for (int a = 0; a < count_; ++a) {
      for (int b = 0; b < count_; ++b) {
        const float covariance = scene.Covariance(s, rivals_[a].plane.normal, rivals_[b].plane.normal);
        slopes_[a][b] = covariance / rivals_[a].variance;
        const float left = Max(rivals_[b].variance - covariance * slopes_[a][b], 1e-2f * rivals_[b].variance);
        const bool one_sided = a != b && 2 * std::abs(heights[a][b]) > distances[a][b];
        sides_[a][b] = one_sided ? std::copysign(1 / std::sqrt(left), heights[a][b]) : 0;
      }
    }
  }

  // kNone if the point is more than `limit` standard deviations from every plane.
  FACET_KERNEL Index Likeliest(Vec3f point, float limit) const {
    if (count_ == 1)
      return std::abs(rivals_[0].plane.Distance(point)) <= limit * rivals_[0].tolerance ? rivals_[0].facet : kNone;
    float heights[kMost];
    for (int a = 0; a < count_; ++a) heights[a] = rivals_[a].plane.Distance(point);
    float least = kHuge;
    Index best = kNone;
    for (int a = 0; a < count_; ++a) {
      const Rival& rival = rivals_[a];
      if (std::abs(heights[a]) > limit * rival.tolerance) continue;
      float cost = rival.cost + Square(heights[a]) / (rival.variance * rival.plane.variance);
      for (int b = 0; b < count_; ++b) {
        if (sides_[a][b] != 0)
          cost += Min(TailCost(sides_[a][b] * (heights[b] - slopes_[a][b] * heights[a])), kClutterCost);
      }
      if (cost < least) least = cost, best = rival.facet;
    }
    return best;
  }

 private:
  static constexpr int kMost = 4;

  struct Rival {
    Index facet;
    Plane plane;
    float tolerance, variance, cost;
  };

  // About -2 log of the chance that a standard normal value is under z.
  FACET_KERNEL static float TailCost(float z) { return 0.62f * Square(Max(1.5f - z, 0.f)); }

  int count_ = 0;
  Rival rivals_[kMost];
  float slopes_[kMost][kMost];  // How the noise moves a point over b's plane as it moves it over a's.
  // The side of b's plane that a lies on, over the noise that is left; 0 for both sides or neither.
  float sides_[kMost][kMost];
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
                               Span<Plane> planes, Span<std::int32_t> fallback, bool stragglers) {
  const auto labels = executor.Allocate<std::int32_t>(cloud.size());
  executor.ForEachWide(fallback.size(), [=] FACET_KERNEL(Index s) {
    const bool outlier = fallback[s] == kOutlier;
    const std::int32_t otherwise = stragglers && IsStraggler(scene, cloud.points, s) ? kOutlier : fallback[s];
    const Rivals rivals(scene, facets.of, planes, s);
    for (Index i = scene.samples.first_point[s]; i < scene.samples.first_point[s + 1]; ++i) {
      const Index facet = rivals.Likeliest(cloud.points[i], outlier ? std::sqrt(kClutterCost) : kMostPointDistance);
      labels[i] = facet == kNone ? otherwise : static_cast<std::int32_t>(facet + 1);
    }
  });
  return labels;
}

}  // namespace facet::FACET_BACKEND
