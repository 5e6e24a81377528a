#pragma once

#include "kernels/math/scalar_math.h"
#include "kernels/math/symmetric3.h"

namespace facet {

// A plane whose normal makes a cosine under this with the ray is seen edge-on: flat ground is, from 80 times the
// sensor's height. Range noise draws a scan line out into such a sheet.
inline constexpr float kEdgeOnCosine = 0.012f;

// No surface is taken to be flatter than this share of the distance between its points, however flawless they are.
inline constexpr float kLeastNoiseOverNearest = 0.12f;

// The rays of the sensor that took a cloud. Positions are less the cloud's origin.
struct Rays {
  bool known = false;
  bool estimated = false;  // Near enough for the noise, but not to tell what is edge-on.
  Vec3f viewpoint;

  FACET_HD float Range(Vec3f point) const { return Norm(point - viewpoint) + 1e-20f; }
  FACET_HD bool exact() const { return known && !estimated; }
  // Zero if they are unknown.
  FACET_HD Vec3f Through(Vec3f point) const { return known ? (point - viewpoint) * (1 / Range(point)) : Vec3f{}; }
};

// How far a sensor's points stray from their surfaces. Along a unit normal n the variance is
//
//   sigma^2 (across^2 + (1 - across^2) (n . ray)^2),   sigma = typical (x / typical_x)^exponent,
//
// where x is the range or, if the rays are unknown, the spacing of the points. Lengths are in the cloud's unit.
struct NoiseModel {
  Rays rays;
  bool camera = false;  // A depth camera, which smooths across edges.
  float typical = 0;
  float typical_x = 1, least_x = 1, most_x = 1;  // The model is not trusted beyond the x that it was fitted to.
  float exponent = 0;
  float across = 1;
  float least = 0;       // What rounding to a grid adds, in every direction.
  float correlated = 1;  // How many neighbouring points count as one independent reading.
  float systematic = 0;  // The share of the variance that neighbouring points have in common.
  int scale = 0;         // Of the readings that it was fitted to.

  FACET_HD float Sigma(float x) const {
    const auto power = static_cast<float>(exponent * Log(Clamp(x, least_x, most_x) / typical_x));
    return power < 0 ? typical * Exp(power) : typical / Exp(-power);
  }
  // Of sigma^2, along a normal.
  FACET_HD float Share(Vec3f point, Vec3f normal) const {
    return Square(across) + (1 - Square(across)) * Square(Dot(rays.Through(point), normal));
  }
};

}  // namespace facet
