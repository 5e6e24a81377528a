#pragma once

#include <cmath>

#include "kernels/math/scalar_math.h"
#include "kernels/math/vec3.h"

namespace facet::sim {

// Seeded draws. The standard's distributions differ between libraries, and a seed must name one scene everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : counter_(Hash(seed)) {}

  double Uniform(double low = 0, double high = 1) { return low + (high - low) * 0x1p-53 * (Hash(counter_++) >> 11); }
  std::size_t Below(std::size_t count) { return Hash(counter_++) % count; }
  std::uint64_t Seed() { return Hash(counter_++); }  // For a stream of its own.
  bool Chance(double probability) { return probability > 0 && Uniform() < probability; }
  double Normal() {
    const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
    return radius * std::cos(Uniform(0, 2 * kPi));
  }
  double Exponential(double mean) { return -mean * std::log(1 - Uniform()); }
  Vec3d Normal3() { return {Normal(), Normal(), Normal()}; }

 private:
  std::uint64_t counter_;
};

}  // namespace facet::sim
