#pragma once

#include "core/region_graph/creases.h"

namespace facet::navigation {

// For a cloud without a viewpoint: turns each plane's normal to the side that is open. At a crease either each surface
// is in front of the other or each is behind, which ties whole rooms and objects together. Gravity then settles each
// group: a level surface faces up, unless there is a floor and headroom beneath it.
void FaceOpenSide(const std::vector<Pair>& pairs, const std::vector<Crease>& creases, Vec3d up,
                  std::vector<Surface>& surfaces);

// Any kind but stairs.
RegionKind KindOf(const Surface& surface, Vec3d up);

inline bool IsGround(RegionKind kind) {
  return kind == RegionKind::kLevel || kind == RegionKind::kRamp || kind == RegionKind::kStairs;
}

// Why the up direction does not fit a result that has its kinds, edges and staircases; null if it does.
const char* DoubtAboutUp(const Result& result);

}  // namespace facet::navigation
