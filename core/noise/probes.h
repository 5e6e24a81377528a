#pragma once

#include "core/load/cloud.h"
#include "core/noise/reading.h"

namespace facet::FACET_BACKEND {

struct Probes {
  Scales scales;
  Span<Reading> readings;
};

// One probe for each `stride` points, a power of two of 16 or more, in scratch memory.
Probes TakeProbes(Executor& executor, const Cloud& cloud, Index stride);

}  // namespace facet::FACET_BACKEND
