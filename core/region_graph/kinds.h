#pragma once

#include "core/region_graph/graph.h"

namespace facet {

// Any kind but stairs.
RegionKind KindOf(const OutlinedPlane& surface, Vec3d up);

inline bool IsGround(RegionKind kind) {
  return kind == RegionKind::kLevel || kind == RegionKind::kRamp || kind == RegionKind::kStairs;
}

// Why the up direction does not fit a graph that has its kinds, edges and staircases; null if it does.
const char* DoubtAboutUp(const RegionGraph& graph);

}  // namespace facet
