#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/random.h"
#include "sim/world.h"

namespace facet::sim {

inline constexpr std::int32_t kOutlier = -1;
inline constexpr std::int32_t kCurved = -2;  // On a sphere or a rod.
inline constexpr std::int32_t kFoliage = -3;

// Points with their truth.
struct Scan {
  std::vector<std::array<float, 3>> points;
  std::vector<std::array<float, 3>> normals;  // Facing the sensor, or the open; zero for outliers and foliage.
  std::vector<std::int32_t> labels;           // The world's plane id, kOutlier, kCurved or kFoliage.
  // The same, but each piece of a plane that anything wider than a rod cuts off from the rest has its own id.
  std::vector<std::int32_t> pieces;

  void Add(Vec3d point, Vec3d normal, std::int32_t label, std::int32_t piece);
  // A floating cluster of 3 to 20 outliers.
  void AddClump(Vec3d centre, Random& random);
};

// A level frame: x is ahead and z up.
struct Pose {
  Vec3d position;
  double yaw = 0;  // Radians from the world's x towards its y.
};

// Rays in rows and columns, and what goes wrong with them. Zero turns any flaw off.
struct Sensor {
  enum class Type {
    kSpinningLidar,  // Each row is a beam that goes all around.
    kDepthCamera,    // Its pixels are square.
    kNoddingLaser,   // Each row is a fan of 270 degrees, tilted about the sensor's y.
    kDomeLidar,      // Rays go all around at random, so they form no image and planes are not cut into pieces.
  };

  Type type = Type::kSpinningLidar;
  int rows = 128, columns = 1024;
  double vertical_degrees = 90;  // The field of view.
  double pitch_degrees = 0;      // Of the middle row, upwards.
  double max_range = 80;
  double noise = 0.01;  // The standard deviation of a range is noise + noise_growth * range^2.
  double noise_growth = 0;
  double dropouts = 0.02;  // The share of rays with no return.
  double shadows = 0.5;    // The share of rays at depth edges that land between the two surfaces.
  double strays = 0.003;   // The share of rays that stop short in mid air.
  int clumps = 12;         // Floating clusters of 3 to 20 points.
  double backdrop = 0;     // A surface beyond max_range, up to this far, still makes shadow points.
  double snow = 0;         // The share of rays with a flake in their way, 4 m out on average.

  // Depth is along a camera's axis. For a LiDAR it is the range.
  double depth_noise = 0;      // A standard deviation.
  double disparity_noise = 0;  // That of 1 / depth, which a stereo or structured-light camera measures.
  double disparity_step = 0;   // 1 / depth is a multiple of this: 0.00285 a metre for a Kinect.
  double depth_step = 0;       // Depth is then rounded to a multiple of this.
  double correlation = 0;      // All noise is white noise under a Gaussian blur of this many pixels, at full strength.
  double edge_blur = 0;        // Depth is blurred likewise. Pixels moved over 3 cm are flying pixels, and outliers.

  // Each row keeps one error in every sweep, as after a poor calibration. These are standard deviations.
  double beam_range_bias = 0;
  double beam_elevation_bias_degrees = 0;
  int sweeps = 1;  // From the one pose, one after the other. Each later one starts up to a column further round.

  Sensor WithoutOutliers() const;
  Sensor Flawless() const;
};

Sensor SpinningLidar(int rows = 128, int columns = 1024);
// Looks mostly down, as on a vehicle's roof.
Sensor OutdoorLidar(int rows = 64, int columns = 2048);
Sensor DepthCamera(int rows = 480, int columns = 640);
// These two have no flaws. The elevations are those of the lowest and highest beam, and `focal` is in pixels.
Sensor IdealLidar(int beams, double low_degrees, double high_degrees, int columns);
Sensor IdealCamera(int rows, int columns, double focal, double pitch_degrees);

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
// Every face, hidden or not, with `density` points a square metre and `noise` on each axis.
Scan SampleFaces(const World& world, double density, double noise, std::uint64_t seed);
// One point at the centre of each occupied voxel, with the truth of the first that fell in it.
Scan SnappedToVoxels(const Scan& scan, double size);

}  // namespace facet::sim
