#include "core/planes/visibility.h"

#include <algorithm>

#include "core/planes/directions.h"

namespace facet {
namespace {

constexpr std::size_t kManyDirections = 16;

bool SpansPlane(const Facet& facet) {
  const Spectrum<double> variance = Eigenvalues(facet.sums.moments.Covariance());
  return variance.middle > Max(2 * variance.smallest, 1e-8 * variance.largest);
}

// Seen aslant, and only a few rays wide.
bool IsGlancing(const Facet& facet, const Rays& rays) {
  const Vec3d ray = rays.Through(facet.centre().As<float>()).As<double>();
  if (!rays.known || std::abs(Dot(ray, facet.normal)) > kVeilCosine) return false;
  const Symmetric3<double> covariance = facet.sums.moments.Covariance();
  const Vec3d along = Normalized(Cross(ray, facet.normal));
  const double width = std::sqrt(Max(covariance.Along(Cross(along, ray)), 0.)),
               length = std::sqrt(Max(covariance.Along(along), 0.));
  return facet.sums.points * Min(width, length) < Square(kVeilRays) * Max(width, length);
}

}  // namespace

std::vector<bool> MayBeSurfaces(const std::vector<Facet>& facets, const NoiseModel& noise, Index min_points) {
  const Rays& rays = noise.rays;
  std::vector<bool> possible(facets.size());
  std::vector<Index> glancing;
  std::vector<Plane> plainly_seen;
  for (Index f = 0; f < facets.size(); ++f) {
    possible[f] = facets[f].sums.points >= min_points && SpansPlane(facets[f]) && !facets[f].IsEdgeOn(rays);
    if (!possible[f]) continue;
    if (noise.camera && IsGlancing(facets[f], rays)) {
      glancing.push_back(f);
    } else {
      plainly_seen.push_back(facets[f].plane());
    }
  }
  // A tread or a table top near the sensor's height looks just like a veil, but is parallel to the floor.
  const std::vector<Vec3f> directions =
      MainDirections(std::move(plainly_seen), 2 * kLeastCreaseDegrees, kManyDirections);
  for (const Index f : glancing) {
    possible[f] = std::ranges::any_of(directions, [&](Vec3f direction) {
      return DegreesBetweenLines(Dot(direction, facets[f].normal.As<float>())) < 2 * kLeastCreaseDegrees;
    });
  }
  return possible;
}

}  // namespace facet
