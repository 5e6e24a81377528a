#pragma once

#include <vector>

#include "core/refine/part.h"
#include "kernels/math/scalar_math.h"

namespace facet {

// A part's plane as the kernels use it.
struct Plane {
  Vec3f normal;
  float offset = 0;
  float noise = 0;      // As the survey measured it over the part.
  float thickness = 0;  // The part's own, but never far from the noise.
  float log_thickness = 0;
  float points = 0;

  FACET_HD float Distance(Vec3f point) const { return Dot(normal, point) + offset; }
  // Distances are judged by this where it is a matter of being in the plane at all.
  FACET_HD float Tolerance() const { return Max(noise, thickness); }
};

FACET_HD inline Plane PlaneOf(const Part& part, const PlaneFit& fit) {
  constexpr float kLeastThickness = 0.2f;  // Both over the noise.
  constexpr float kMostThickness = 8.f;
  const float noise = Max(static_cast<float>(std::sqrt(part.NoiseVariance())), 1e-15f);
  const float thickness =
      Clamp(static_cast<float>(std::sqrt(fit.variance.smallest)), kLeastThickness * noise, kMostThickness * noise);
  return {fit.normal.As<float>(),
          static_cast<float>(-Dot(fit.normal, fit.centroid)),
          noise,
          thickness,
          static_cast<float>(Log(thickness)),
          static_cast<float>(part.points())};
}

// The normals of the largest planes, largest first, that differ from each other. A zero normal is passed over.
std::vector<Vec3f> MainDirections(std::vector<Plane> planes, std::size_t count);

}  // namespace facet
