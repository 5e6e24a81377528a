#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/world.h"

namespace facet::sim {

inline constexpr std::int32_t kOutlier = -1;
inline constexpr std::int32_t kCurved = -2;  // On a sphere or a rod.

// Points with their truth.
struct Scan {
  std::vector<std::array<float, 3>> points;
  std::vector<std::array<float, 3>> normals;  // Facing the sensor, or the open; zero for an outlier.
  std::vector<std::int32_t> labels;           // The world's plane id, kOutlier or kCurved.
  // The same, but each piece of a plane that anything wider than a rod cuts off from the rest has its own id.
  std::vector<std::int32_t> pieces;

  void Add(Vec3d point, Vec3d normal, std::int32_t label, std::int32_t piece);
};

// A level frame: x is ahead and z up.
struct Pose {
  Vec3d position;
  double yaw = 0;  // Radians from the world's x towards its y.
};

// Rays in rows and columns, and what goes wrong with them. Zero turns any flaw off.
struct Sensor {
  enum class Type { kSpinningLidar, kDepthCamera };

  Type type = Type::kSpinningLidar;
  int rows = 128, columns = 1024;
  double vertical_degrees = 90;  // The field of view. A camera's pixels are square; a LiDAR sees all around.
  double pitch_degrees = 0;      // Of the middle row, upwards.
  double max_range = 80;
  double noise = 0.01;  // The standard deviation of a range is noise + noise_growth * range^2.
  double noise_growth = 0;
  double dropouts = 0.02;  // The share of rays with no return.
  double shadows = 0.5;    // The share of rays at depth edges that land between the two surfaces.
  double strays = 0.003;   // The share of rays that stop short in mid air.
  int clumps = 12;         // Floating clusters of 3 to 20 points.

  Sensor WithoutOutliers() const;
  Sensor Flawless() const;
};

Sensor SpinningLidar(int rows = 128, int columns = 1024);
// Looks mostly down, as on a vehicle's roof.
Sensor OutdoorLidar(int rows = 64, int columns = 2048);
Sensor DepthCamera(int rows = 480, int columns = 640);

// What a sensor sees from a pose, in the pose's frame: the sensor is at the origin.
Scan Capture(const World& world, const Sensor& sensor, const Pose& pose, std::uint64_t seed);
// The same from 1.2 m above the world's "start", looking along x.
Scan Capture(const World& world, const Sensor& sensor, std::uint64_t seed);
// Moves a captured scan into the world's frame.
Scan InWorldFrame(Scan scan, const Pose& pose);

struct MapOptions {
  std::size_t points = 200'000;  // Exactly, outliers included.
  double noise = 0.005;          // The standard deviation on each axis.
  double unevenness = 0.5;       // Each plane's density is up to this share above or below the mean.
  double outliers = 0.003;       // The share of points that float in the open, alone or in clumps.
};

// Every visible surface, sampled at random, in the world's frame.
Scan RegisteredMap(const World& world, const MapOptions& options, std::uint64_t seed);

}  // namespace facet::sim
