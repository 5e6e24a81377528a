#pragma once

#include <span>
#include <vector>

#include "sim/scan.h"

// What a sensor's rays meet, before any error of measurement.
namespace facet::sim {

inline constexpr double kNoHit = 1e9;

struct Ray {
  Vec3d direction;  // In the world's frame.
  double range = kNoHit;
  Vec3d normal;
  std::int32_t label = 0;
  std::int32_t behind_rods = 0;  // The label if rods and foliage were transparent.
};

// Row by row from the top, with nothing met yet. `tilts` is empty, or raises each row by so many radians.
std::vector<Ray> RaysOf(const Sensor& sensor, double yaw, Random& random, std::span<const double> tilts = {});

// Finds the nearest thing along each ray. Only foliage draws from `random`.
void Cast(const World& world, const Sensor& sensor, Vec3d origin, Random& random, std::vector<Ray>& rays);

// Numbers the connected patches of each plane in the sensor's image.
std::vector<std::int32_t> PiecesOf(const std::vector<Ray>& rays, const Sensor& sensor);

}  // namespace facet::sim
