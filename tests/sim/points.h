#pragma once

#include <array>
#include <numeric>
#include <vector>

#include "kernels/math/vec3.h"

namespace facet::sim {

inline Vec3d AsVec(const std::array<float, 3>& p) { return {p[0], p[1], p[2]}; }

inline double Mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.) / values.size();
}

// About zero.
inline double Rms(const std::vector<double>& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.) / values.size());
}

}  // namespace facet::sim
