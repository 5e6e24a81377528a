#include "core/regions/viewpoint.h"

#include "kernels/math/vec3.h"

namespace facet {

constexpr double kEdgeOnSine = 0.012;

bool OriginIsInPlanes(const std::vector<Region>& regions, const PointCounts& counts) {
  std::uint64_t edge_on = 0;
  for (const Region& region : regions) {
    const double slack = Max(3 * region.rms, kEdgeOnSine * Norm(ToVec3(region.centroid)));
    if (region.planar && std::abs(region.offset) <= slack) edge_on += region.points;
  }
  return edge_on * 8 > counts.in_regions;
}

bool IsScanLine(const Region& region, const Vector3& viewpoint, const PointCounts& counts) {
  const Vec3d ray = ToVec3(region.centroid) - ToVec3(viewpoint);
  return std::abs(Dot(ToVec3(region.normal), ray)) < kEdgeOnSine * Norm(ray) && region.points < counts.in_regions / 50;
}

}  // namespace facet
