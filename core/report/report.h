#pragma once

#include "core/result.h"

namespace facet {

// What a frame's survey found, in the cloud's unit. All zero for an empty cloud.
struct Measured {
  double beta = 0, sample_spacing = 0, scale = 0, noise = 0;
  bool scanned_from_origin = false;
};

Parameters ParametersUsed(const Frame& frame, const Options& options, const Measured& measured);

// Says why a result has no regions, if it has none.
void ExplainIfEmpty(Result& result);

}  // namespace facet
