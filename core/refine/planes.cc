#include "core/refine/planes.h"

#include <algorithm>

#include "kernels/scalar_math.h"

namespace facet {
namespace {

constexpr float kLeastThickness = 0.2f;  // Both over the noise.
constexpr float kMostThickness = 8.f;
constexpr float kSameDirectionDegrees = 8.f;

}  // namespace

std::vector<Plane> PlanesOf(const std::vector<Part>& parts) {
  std::vector<Plane> planes;
  planes.reserve(parts.size());
  for (const Part& part : parts) {
    const PlaneFit fit = part.moments.Fit();
    const float noise = Max(static_cast<float>(std::sqrt(part.NoiseVariance())), 1e-15f);
    const float thickness =
        Clamp(static_cast<float>(std::sqrt(fit.variance.smallest)), kLeastThickness * noise, kMostThickness * noise);
    planes.push_back({fit.normal.As<float>(), static_cast<float>(-Dot(fit.normal, fit.centroid)), noise, thickness,
                      static_cast<float>(Log(thickness)), static_cast<float>(part.points())});
  }
  return planes;
}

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
