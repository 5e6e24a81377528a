#pragma once

#include <vector>

#include "core/refine/part.h"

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

std::vector<Plane> PlanesOf(const std::vector<Part>& parts);

// The normals of the largest planes, largest first, that differ from each other. A zero normal is passed over.
std::vector<Vec3f> MainDirections(std::vector<Plane> planes, std::size_t count);

}  // namespace facet
