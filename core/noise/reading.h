#pragma once

#include "kernels/math/vec3.h"

namespace facet {

// What the neighbourhoods of 16 consecutive points are like, in the cloud or in a thinned copy of it.
struct Reading {
  Vec3f position;
  Vec3f normal;
  float nearest = 0;  // The distance to the nearest point,
  float radius = 0;   // and to the 16th.
  float length = 0;   // The standard deviations along the principal axes. The thickness is that of the thinnest few
  float width = 0;    // neighbourhoods, since the others may straddle an edge.
  float thickness = 0;
  float thinness = 0;  // Thickness over width.

  FACET_HD bool IsBroad() const { return width > 0.4f * length; }
  FACET_HD bool IsSurface() const { return IsBroad() && thinness <= 0.43f; }
};

// Where the readings at each scale lie in one array. At scale t the cloud is thinned to every 4^t-th point, so that 16
// neighbours stand for 16 * 4^t. Unlike averaging, thinning keeps the noise.
struct Scales {
  static constexpr int kMost = 6;

  int count = 0;
  Index begin[kMost + 1] = {};
  Index sharing[kMost] = {};  // How many consecutive probes share a reading. At scale 0 each has its own.

  FACET_HD Index probes() const { return begin[1]; }
  FACET_HD Index Of(Index probe, int scale) const { return begin[scale] + probe / sharing[scale]; }
};

}  // namespace facet
