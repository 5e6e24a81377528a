#pragma once

#include <algorithm>
#include <vector>

#include "core/planes/facet.h"

namespace facet {

// The normals of up to `count` of the largest planes, largest first, that differ by more than so many degrees. A zero
// normal is passed over.
inline std::vector<Vec3f> MainDirections(std::vector<Plane> planes, float degrees, std::size_t count) {
  std::erase_if(planes, [](const Plane& plane) { return plane.normal == Vec3f{}; });
  std::ranges::stable_sort(planes, std::greater{}, &Plane::points);
  std::vector<Vec3f> directions;
  for (const Plane& plane : planes) {
    const auto same = [&](Vec3f other) { return DegreesBetweenLines(Dot(other, plane.normal)) < degrees; };
    if (directions.size() < count && std::ranges::none_of(directions, same)) directions.push_back(plane.normal);
  }
  return directions;
}

}  // namespace facet
