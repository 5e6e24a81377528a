#pragma once

#include <optional>

#include "core/options.h"
#include "kernels/executor/executor.h"
#include "kernels/math/vec3.h"

namespace facet::FACET_BACKEND {

// A frame's valid points, duplicates merged, in the order of a Hilbert curve: neighbours in the array are near each
// other, and every octree cell is one stretch of it. Coordinates are in the input's unit, less `origin`.
struct Cloud {
  Span<Vec3f> points;
  Span<std::uint64_t> keys;  // Each point's place on the curve, rising.
  Span<Index> inputs;        // Every input index: the copies of each point in turn, then the invalid ones.
  Span<Index> first_input;   // The copies of point i start at inputs[first_input[i]]; one entry more than points.
  Vec3d origin;
  float side = 0;  // Of the cube that the curve fills.

  FACET_HD Index size() const { return points.size(); }
};

// Decodes a checked frame. Invalid points are NaN, infinite, beyond 1e15, a sensor's no-return at 0,0,0, or cropped by
// the options.
Cloud LoadCloud(Executor& executor, const Frame& frame, const Options& options = {});

}  // namespace facet::FACET_BACKEND
