#pragma once

#include <vector>

#include "core/planes/facet.h"

namespace facet {

// Whether each facet can be a surface. Its points must span a plane that the sensor could have seen, which rules out a
// scan line's cone and the veil of flying pixels between an edge and what is behind it.
std::vector<bool> MayBeSurfaces(const std::vector<Facet>& facets, const NoiseModel& noise, Index min_points);

}  // namespace facet
