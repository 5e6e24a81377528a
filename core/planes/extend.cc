#include "core/planes/extend.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr std::size_t kMostExtended = 48;  // Each sample tries them all.

// A rectangle around a facet.
struct Footprint {
  Index facet;
  Vec3f centre, along, across;
  float half_length, half_width;

  // Within `reach`, after a move of up to `leap` either way.
  FACET_KERNEL bool Reaches(Vec3f point, float reach, Vec3f leap) const {
    return std::abs(Dot(point - centre, along)) < half_length + reach + std::abs(Dot(leap, along)) &&
           std::abs(Dot(point - centre, across)) < half_width + reach + std::abs(Dot(leap, across));
  }
  // Under 1 well inside.
  FACET_KERNEL float Remoteness(Vec3f point) const {
    return Square(Dot(point - centre, along) / half_length) + Square(Dot(point - centre, across) / half_width);
  }
};

std::vector<Footprint> LargestFootprints(const std::vector<Facet>& facets) {
  std::vector<Index> largest(facets.size());
  std::iota(largest.begin(), largest.end(), 0);
  std::ranges::stable_sort(largest, std::greater{}, [&](Index f) { return facets[f].sums.points; });
  largest.resize(Min(largest.size(), kMostExtended));
  std::vector<Footprint> footprints;
  for (const Index f : largest) {
    const Symmetric3<double> covariance = facets[f].sums.area.Covariance();
    const Spectrum<double> variance = Eigenvalues(covariance);
    const Vec3d along = Eigenvector(covariance, variance.largest);
    footprints.push_back({f, facets[f].sums.area.Mean().As<float>(), along.As<float>(),
                          Cross(facets[f].normal, along).As<float>(),
                          static_cast<float>(kFootprint * std::sqrt(variance.largest)),
                          static_cast<float>(kFootprint * std::sqrt(variance.middle))});
  }
  return footprints;
}

}  // namespace

Span<Index> ExtendPlanes(Executor& executor, const Scene& scene, const std::vector<Facet>& facets, Span<Plane> planes,
                         Partition partition) {
  const auto footprints = executor.Upload(LargestFootprints(facets));
  return Tabulate<Index>(executor, partition.of.size(), [=] FACET_KERNEL(Index s) {
    const float own_points = partition.of[s] == kNone ? 0 : planes[partition.of[s]].points;
    const Vec3f position = scene.samples.positions[s];
    const Vec3f ray = scene.rays.Through(position);
    const float range = scene.rays.known ? scene.rays.Range(position) : 0;
    const Lengths& lengths = scene.samples.lengths[s];
    // Across the rays a wide gap is a real one, as between two tables of one height.
    const float sideways = scene.rays.known ? 2 * lengths.beta : lengths.reach;
    float least = kHuge;
    Index best = kNone;
    if (partition.of[s] == kNone ? scene.graph.linked[s] == 0 : !planes[partition.of[s]].strip) return best;
    for (Index i = 0; i < footprints.size() && planes[footprints[i].facet].points > own_points; ++i) {
      const Footprint& footprint = footprints[i];
      const Plane& plane = planes[footprint.facet];
      // Scan lines spread out along the rays as those graze a plane, and up to twice as far where they are sparse.
      const float spread = range * kEdgeOnCosine / Max(std::abs(Dot(ray, plane.normal)), kEdgeOnCosine);
      if (footprint.Reaches(position, sideways, ray * (spread + Min(spread, lengths.reach))) &&
          scene.SquaredDistance(s, plane) < Square(kInlierDistance) * Max(plane.variance, 1.f) &&
          footprint.Remoteness(position) < least) {
        least = footprint.Remoteness(position), best = footprint.facet;
      }
    }
    return best;
  });
}

}  // namespace facet::FACET_BACKEND
