#include "core/navigation/map.h"

namespace facet::FACET_BACKEND {

void BuildMap(Executor&, const Frame&, const LabelledCloud&, Result& result) {
  for (Region& region : result.regions) {
    const double rise = Dot(ToVec3(region.normal), ToVec3(result.parameters.up));
    if (!region.planar) continue;
    if (rise > 0.7) region.kind = rise > 0.996 ? RegionKind::kLevel : RegionKind::kRamp;
    if (std::abs(rise) < 0.26) region.kind = RegionKind::kWall;
    if (rise < -0.7) region.kind = RegionKind::kCeiling;
  }
}

}  // namespace facet::FACET_BACKEND
