#pragma once

#include "core/load/decoder.h"

namespace facet {

// Where most of a cloud lies, less the frame's origin. A few wild points do not move it.
struct Bulk {
  Vec3d centre;  // A round number, so that subtracting it from a float is exact; 0,0,0 for a sensor's own frame.
  double radius = 0;
};

// From a few hundred points, read on the host.
Bulk FindBulk(const Frame& frame, const Decoder& decode);

}  // namespace facet
