#pragma once

#include "core/refine/surface.h"

namespace facet {

// Whether two surfaces run on into each other across a seam, or meet at a crease or a step.
Border JudgeBorder(const Surface& a, const Surface& b, const Seam& seam);

// The height between the two planes at the seam, less what their bend accounts for.
double StepAt(const Surface& a, const Surface& b, const Seam& seam);

}  // namespace facet
