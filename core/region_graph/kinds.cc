#include "core/region_graph/kinds.h"

#include "kernels/math/scalar_math.h"

namespace facet {
namespace {

constexpr double kMinGroundShare = 0.02;
constexpr double kGroundTilt = 15;
constexpr Index kManyStanding = 10;

}  // namespace

RegionKind KindOf(const OutlinedPlane& surface, Vec3d up) {
  const double cosine = Dot(surface.normal, up);
  if (!surface.planar) return RegionKind::kOther;
  if (cosine >= CosDegrees(5)) return RegionKind::kLevel;
  if (cosine >= CosDegrees(45)) return RegionKind::kRamp;
  if (cosine <= -CosDegrees(45)) return RegionKind::kCeiling;
  return std::abs(cosine) <= CosDegrees(75) ? RegionKind::kWall : RegionKind::kOther;
}

const char* DoubtAboutUp(const RegionGraph& graph) {
  double planar = 0, ground = 0;
  for (const Region& region : graph.regions) {
    if (!graph.surfaces[region.id - 1].planar) continue;
    planar += region.points;
    const bool level = Dot(ToVec3(region.normal), graph.space.up) > CosDegrees(kGroundTilt);
    if (level || region.step_height > 0) ground += region.points;
  }
  if (!graph.staircases.empty()) return nullptr;
  if (ground < kMinGroundShare * planar) return "almost nothing in the cloud is level ground";

  // A box of a room is level whichever side it lies on, but its furniture stands on only one.
  std::vector<Index> standing(graph.regions.size());
  for (const Edge& edge : graph.edges) {
    if (edge.shape == EdgeShape::kConcave) ++standing[edge.a - 1], ++standing[edge.b - 1];
  }
  Index on_ground = 0, on_other = 0;
  for (const Region& region : graph.regions) {
    Index& most = IsGround(region.kind) ? on_ground : on_other;
    most = Max(most, standing[region.id - 1]);
  }
  return on_other >= kManyStanding && on_other > 2 * on_ground ? "things would stand on a wall or a ceiling" : nullptr;
}

}  // namespace facet
