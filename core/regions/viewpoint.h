#pragma once

#include "core/result.h"

namespace facet {

// Whether 0,0,0 lies in the plane of much of the cloud, as a vehicle's origin on the ground does. No sensor saw that
// plane from there.
bool OriginIsInPlanes(const std::vector<Region>& regions, const PointCounts& counts);

// Range noise draws a lone scan line out into a small plane through the sensor.
bool IsScanLine(const Region& region, const Vector3& viewpoint, const PointCounts& counts);

}  // namespace facet
