#include "core/refine/planes.h"

#include <algorithm>

namespace facet {

constexpr float kSameDirectionDegrees = 8.f;

std::vector<Vec3f> MainDirections(std::vector<Plane> planes, std::size_t count) {
  std::erase_if(planes, [](const Plane& plane) { return plane.normal == Vec3f{}; });
  std::ranges::stable_sort(planes, std::greater{}, &Plane::points);
  std::vector<Vec3f> directions;
  for (const Plane& plane : planes) {
    const auto same = [&](Vec3f other) {
      return DegreesBetweenLines(Dot(other, plane.normal)) < kSameDirectionDegrees;
    };
    if (directions.size() < count && std::ranges::none_of(directions, same)) directions.push_back(plane.normal);
  }
  return directions;
}

}  // namespace facet
