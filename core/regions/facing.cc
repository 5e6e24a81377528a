#include "core/regions/facing.h"

#include <algorithm>

namespace facet {
namespace {

constexpr double kEdgeOnSine = 0.012;

bool OriginIsInPlanes(const Result& result) {
  std::uint64_t edge_on = 0;
  for (const Region& region : result.regions) {
    const double slack = Max(3 * region.rms, kEdgeOnSine * Norm(ToVec3(region.centroid)));
    if (region.planar && std::abs(region.offset) <= slack) edge_on += region.points;
  }
  return edge_on * 8 > result.points.in_regions;
}

}  // namespace

Facing FaceRegions(Vec3d origin, Vec3f middle, Result& result) {
  Parameters& parameters = result.parameters;
  if (std::ranges::count(parameters.assumed, "viewpoint") > 0 && OriginIsInPlanes(result)) {
    std::erase(parameters.assumed, "viewpoint");
    parameters.viewpoint.reset();
  }
  const Facing facing = parameters.viewpoint ? Facing{.viewpoint = (ToVec3(*parameters.viewpoint) - origin).As<float>()}
                                             : Facing{.viewpoint = middle, .up = ToVec3(parameters.up).As<float>()};
  for (Region& region : result.regions) {
    // Range noise draws a lone scan line out into a plane through the sensor.
    const Vec3d ray = ToVec3(region.centroid) - ToVec3(parameters.viewpoint.value_or(Vector3{}));
    const bool edge_on = parameters.viewpoint && std::abs(Dot(ToVec3(region.normal), ray)) < kEdgeOnSine * Norm(ray);
    if (edge_on && region.points < result.points.in_regions / 50) region.planar = false;
    if (facing.Flips(ToVec3(region.normal).As<float>(), (ToVec3(region.centroid) - origin).As<float>())) {
      region.normal = ToArray(-ToVec3(region.normal));
      region.offset = -region.offset;
    }
  }
  return facing;
}

}  // namespace facet
