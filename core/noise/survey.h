#pragma once

#include <optional>

#include "core/load/cloud.h"
#include "core/noise/model.h"
#include "core/options.h"

namespace facet::FACET_BACKEND {

// The lengths that the stages work with at one place, in the cloud's unit.
struct Lengths {
  float beta = 0;      // Points this near each other are neighbours on a surface. A given beta does not change it.
  float reach = 0;     // A surface continues across a gap this wide.
  float noise = 0;     // The model's sigma here, or what the scale smooths away.
  float across = 0;    // The same at right angles to the ray.
  float cell = 0;      // A sampling cell is no smaller.
  bool dusty = false;  // Nearly all the probes around are shapeless.
};

// Those lengths all over a cloud, measured from it unless the options give them.
struct Survey {
  Span<Lengths> lengths;  // One for each 2^stride_bits points.
  Span<Vec3f> positions;  // Where each was measured.
  int stride_bits = 0;
  NoiseModel noise;
  std::optional<Vector3>
      viewpoint;           // In the frame's coordinates: the one given, or the origin if the scan is from there.
  bool flat_scan = false;  // From a 2D laser scanner.
  Vec3f middle;            // The mean of the probes.
  std::optional<float> scale;

  // From the nearest of the probes beside a point along the curve, which may have leapt between surfaces.
  FACET_KERNEL const Lengths& At(Index point, Vec3f position) const {
    const Index own = point >> stride_bits;
    Index best = own;
    for (const Index other : {Max(own, 1u) - 1, Min(own + 1, positions.size() - 1)}) {
      if (SquaredNorm(positions[other] - position) < SquaredNorm(positions[best] - position)) best = other;
    }
    return lengths[best];
  }
};

Survey SurveyCloud(Executor& executor, const Cloud& cloud, const Frame& frame, const Options& options);

}  // namespace facet::FACET_BACKEND
