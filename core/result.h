#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/frame.h"
#include "core/options.h"

// These have the fields of proto/facet/v1/result.proto and navigation.proto; the server pairs them by name.
namespace facet {

inline constexpr std::int32_t kNoRegion = 0;
inline constexpr std::int32_t kOutlier = -1;
inline constexpr std::int32_t kInvalid = -2;

enum class RegionKind { kOther, kLevel, kRamp, kWall, kCeiling, kStairs, kClutter };
enum class EdgeShape { kFlush, kConvex, kConcave, kStep };

struct Polygon {
  std::vector<Vector3> outer;
  std::vector<std::vector<Vector3>> holes;
};

struct Staircase {
  std::vector<std::uint32_t> treads;
  double rise = 0;
  double going = 0;
  double width = 0;
  Vector3 heading = {};
  std::uint32_t steps = 0;
  std::uint32_t bottom = 0;
  std::uint32_t top = 0;
};

struct BlindPatch {
  Vector3 centre = {};
  double radius = 0;
  std::uint32_t region = 0;
};

struct Route {
  bool found = false;
  std::string reason;
  std::vector<std::uint32_t> regions;
  std::vector<Vector3> crossings;
  std::vector<Vector3> path;
  double length = 0;
};

struct Region {
  std::uint32_t id = 0;
  std::uint32_t points = 0;
  bool planar = false;
  Vector3 normal = {};
  double offset = 0;
  Vector3 centroid = {};
  double rms = 0;
  double area = 0;
  RegionKind kind = RegionKind::kOther;
  std::vector<Polygon> outline;
  double step_height = 0;
  std::optional<bool> standable;
  std::uint64_t track = 0;
};

struct Edge {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::vector<Vector3> boundary;  // The two ends of each segment in turn.
  double length = 0;
  double angle = 0;
  EdgeShape shape = EdgeShape::kFlush;
  double step_height = 0;
  std::optional<bool> crossable;
};

struct Component {
  std::uint32_t points = 0;
  double log_trees = 0;
  bool estimated = false;
  bool kept = false;
};

struct Score {
  double nic = 0;
  double aic = 0;
  double standard_error = 0;
  std::uint32_t regions = 0;
  std::uint32_t samples = 0;
};

struct PointCounts {
  std::uint32_t total = 0;
  std::uint32_t in_regions = 0;
  std::uint32_t unassigned = 0;
  std::uint32_t outliers = 0;
  std::uint32_t invalid = 0;
};

struct SensorNoise {
  enum class Rays { kUnknown, kEstimated, kKnown };

  Rays rays = Rays::kUnknown;
  double along_ray = 0;
  double across_ray = 0;
  double reference = 0;
  double exponent = 0;
  double correlated_share = 0;
  double correlated_points = 0;
};

struct Parameters {
  Options options;  // With the measured lengths filled in.
  std::optional<Vector3> viewpoint;
  Vector3 up = {0, 0, 1};
  std::vector<std::string> assumed;
  SensorNoise noise_model;
};

struct StageTime {
  std::string stage;
  double milliseconds = 0;
};

struct Result {
  Parameters parameters;
  std::vector<StageTime> timings;  // In the order run, then "total".
  Score score;
  PointCounts points;
  std::vector<Region> regions;
  std::vector<Edge> edges;
  std::uint32_t component_count = 0;
  std::vector<Component> components;
  std::vector<std::string> notes;
  std::vector<Staircase> staircases;
  bool up_implausible = false;
  std::optional<BlindPatch> blind_patch;
  std::optional<Route> route;
  std::optional<Tracks> tracks;

  // One entry per input point, in input order; empty unless asked for. Where a point has no normal (it is invalid or
  // an outlier), its normal and saliencies are zero and its word is -1.
  std::vector<std::int32_t> labels;
  std::vector<std::array<float, 3>> normals;
  std::vector<std::array<float, 3>> saliencies;  // Stick, plate, ball.
  std::vector<std::int8_t> words;
};

}  // namespace facet
