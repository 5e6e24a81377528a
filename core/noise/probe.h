#pragma once

#include "kernels/math/vec3.h"

namespace facet {

// What the cloud is like at one spot, from the neighbourhoods of 16 consecutive points.
struct Probe {
  Vec3f position;
  Vec3f normal;       // Zero where no surface was found.
  float spacing = 0;  // The distance to the 16th nearest point.
  float reach = 0;    // The same for the least neighbourhood that is not a line: it spans the gaps between scan lines.
  float noise = 0;    // The thickness of the least neighbourhood that is a surface; negative if none is.
  // Range noise draws a crowded scan line out into a thin ribbon, which stands across the true surface. This is the
  // thickness of a wider neighbourhood at right angles to a very thin one; 0 if there is none.
  float noise_across = 0;
  float line_width = 0;  // Of a lone scan line, which is the noise in range; 0 if this is no line.
  bool exact = false;    // The nearest points lie in one plane to the last bit.
  bool settled = false;  // No wider neighbourhood can change the noise.

  // The points fill a volume, as dust does: they are no line, and no surface however far they are thinned.
  FACET_HD bool IsShapeless() const { return normal == Vec3f{} && reach == spacing; }
};

}  // namespace facet
