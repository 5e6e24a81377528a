#pragma once

#include "core/refine/surface.h"

namespace facet {

// A surface stouter than this is not plainly a plane.
inline constexpr double kStout = 0.06;

// A surface is no plane if it plainly curves, if it is a piece of a smooth body that does, or if it is a doubtful piece
// among others, as in foliage. `points` is the number in all of them.
std::vector<bool> FindPlanar(const std::vector<Surface>& surfaces, const BorderList& borders, double points);

}  // namespace facet
