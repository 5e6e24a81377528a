#pragma once

#include "core/result.h"
#include "kernels/math/vec3.h"

namespace facet {

// Turns a normal towards the viewpoint or, with none, upwards; and an upright one towards the middle of the cloud.
// Positions are less the cloud's origin.
struct Facing {
  Vec3f viewpoint;
  Vec3f up;  // Zero if the viewpoint is known.

  FACET_HD bool Flips(Vec3f normal, Vec3f position) const {
    const float rise = Dot(normal, up);
    return (std::abs(rise) > 0.2f ? rise : Dot(normal, viewpoint - position)) < 0;
  }
};

// Turns the regions' normals, and returns the rule used. An assumed viewpoint is first withdrawn from the parameters if
// it lies in the plane of much of the cloud, as a vehicle's origin on the ground does: no sensor saw that plane from
// there. A small region whose plane holds the viewpoint is marked as no plane.
Facing FaceRegions(Vec3d origin, Vec3f middle, Result& result);

}  // namespace facet
