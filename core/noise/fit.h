#pragma once

#include <span>

#include "core/noise/model.h"
#include "core/noise/reading.h"

namespace facet {

// The host's copy of a cloud's readings.
struct Readings {
  Scales scales;
  std::span<const Reading> all;

  std::span<const Reading> At(int scale) const {
    return all.subspan(scales.begin[scale], scales.begin[scale + 1] - scales.begin[scale]);
  }
};

// Edges, curves and foliage only ever make a neighbourhood thicker, so the model follows the thinnest readings. On a
// plane with correlated error they grow with the scale and then level off: the level is the noise.
NoiseModel FitNoise(const Readings& readings, const Rays& rays);

}  // namespace facet
