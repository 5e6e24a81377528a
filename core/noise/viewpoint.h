#pragma once

#include "core/noise/fit.h"

// What the readings say of where a cloud was seen from. Positions are less the cloud's origin.
namespace facet {

// Whether the points are curves in one plane, as a 2D laser scanner's are.
bool IsFlatScan(const Readings& readings, Vec3f viewpoint);

// The rays from the `likely` viewpoint, if the cloud looks like one scan from there. For a scan that has been moved out
// of its sensor's frame, an estimate: from the spot that sees its points most evenly spread. Unknown for a map.
Rays FindRays(const Readings& readings, Vec3f likely, bool given);

}  // namespace facet
