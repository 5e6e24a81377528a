#pragma once

#include "core/load/cloud.h"
#include "core/noise/probe.h"

namespace facet::FACET_BACKEND {

// One probe for each `stride` points, a power of two of 16 or more, in scratch memory.
// Where the points are closer together than the noise, or lie on lone scan lines, 16 neighbours are no surface. A probe
// then tries every 4th point, every 16th and so on, which widens its view and, unlike averaging, keeps the noise.
Span<Probe> TakeProbes(Executor& executor, const Cloud& cloud, Index stride);

}  // namespace facet::FACET_BACKEND
