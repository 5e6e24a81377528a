#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "core/frame.h"

namespace facet {

enum class Unit { kMetre, kCentimetre, kMillimetre };
enum class OutlierMode { kScene, kObject, kOff };
enum class EdgeDistance { kByWord, kByAngle };  // Equation 4, corrected, or equation 3 alone.

inline constexpr std::uint32_t kMaxNeighbours = 16;
inline constexpr std::uint32_t kMaxWords = 64;
inline constexpr std::size_t kMaxTracks = 1024;
inline constexpr std::size_t kTrackExtremes = 8;

// The range that Validate holds an option to. An unset value passes.
struct OptionRule {
  const char* name;
  std::optional<double> value;
  double low;
  double high;

  static OptionRule Length(const char* name, std::optional<double> metres) { return {name, metres, 1e-9, 1e9}; }
};

// These have the fields of proto/facet/v1/navigation.proto, which describes each; the server pairs them by name. Sizes
// are in metres; positions are in the cloud's frame and unit.
struct Track {
  std::uint64_t id = 0;
  std::uint32_t unseen_frames = 0;
  double weight = 0;
  Vector3 normal = {};
  Vector3 centre = {};
  std::vector<Vector3> extremes;
};

struct Tracks {
  std::vector<Track> tracks;
  std::uint64_t last_id = 0;
};

struct Robot {
  enum class Type { kWheeled, kLegged };

  Type type = Type::kWheeled;  // Only names the defaults that the rest started from.
  double max_slope = 20;
  double max_step = 0.04;
  double width = 0.6;
  double height = 1;
  double max_gap = 0.2;
  std::optional<double> blind_radius;

  static Robot Wheeled() { return {}; }
  static Robot Legged() { return {Type::kLegged, 30, 0.22, 0.5, 0.7}; }

  auto Rules() const {
    return std::to_array<OptionRule>({
        {"robot.max_slope", max_slope, 0, 60},
        {"robot.max_step", max_step, 0, 2},
        {"robot.width", width, 0.01, 20},
        {"robot.height", height, 0.01, 20},
        {"robot.max_gap", max_gap, 0, 1},
        {"robot.blind_radius", blind_radius, 0, 10},
    });
  }
};

struct RouteRequest {
  Vector3 start = {};
  Vector3 goal = {};
};

struct BodyBox {
  Vector3 low = {};
  Vector3 high = {};
};

struct Tracking {
  Vector3 position = {};
  std::array<double, 4> orientation = {0, 0, 0, 1};
  Tracks tracks;
};

struct NavigationOptions {
  std::optional<Robot> robot;
  std::optional<RouteRequest> route;
  std::optional<double> min_range;
  std::optional<double> max_range;
  std::optional<BodyBox> body_box;
  std::optional<Tracking> tracking;

  auto Rules() const {
    return std::to_array<OptionRule>({
        {"min_range", min_range, 0, 1e9},
        {"max_range", max_range, min_range.value_or(0), 1e9},
    });
  }
};

// Has the fields of proto/facet/v1/options.proto, which describes each. Lengths are in metres; an unset one is measured
// from the cloud. A new field goes last, so that callers' initialisers stay valid.
struct Options {
  Unit unit = Unit::kMetre;
  OutlierMode outliers = OutlierMode::kScene;
  std::optional<double> beta;
  double min_log_trees = 60;
  std::optional<double> sample_spacing;
  std::optional<double> scale;
  std::uint32_t neighbours = kMaxNeighbours;
  std::uint32_t words = 12;
  EdgeDistance distance = EdgeDistance::kByWord;
  double merge_threshold = 60;
  std::uint32_t min_region_points = 20;
  bool refine = true;
  std::optional<double> noise;
  double psi = 0.1;
  std::uint32_t seed = 0;
  NavigationOptions navigation;

  auto Rules() const {
    return std::to_array<OptionRule>({
        OptionRule::Length("beta", beta),
        {"min_log_trees", min_log_trees, 0, 1e12},
        OptionRule::Length("sample_spacing", sample_spacing),
        OptionRule::Length("scale", scale),
        {"neighbours", neighbours, 4, kMaxNeighbours},
        {"words", words, 1, kMaxWords},
        {"merge_threshold", merge_threshold, 0, 1e12},
        {"min_region_points", min_region_points, 3, kMaxFramePoints},
        OptionRule::Length("noise", noise),
        {"psi", psi, 0, 1e6},
    });
  }
};

// What a result holds besides the region graph and the score.
struct Outputs {
  bool labels = true;
  bool normals = false;
  bool saliencies = false;
  bool words = false;
  bool components = false;
};

constexpr double MetresPer(Unit unit) { return unit == Unit::kMetre ? 1 : unit == Unit::kCentimetre ? 0.01 : 0.001; }

// A length of the options in the cloud's unit; 0 if it is unset.
inline float InUnit(std::optional<double> metres, const Options& options) {
  return static_cast<float>(metres.value_or(0) / MetresPer(options.unit));
}

// Each names the field, the value and the rule it breaks.
absl::Status Validate(const Options& options);
absl::Status Validate(const NavigationOptions& options);
absl::Status Validate(const Frame& frame);
// Checks all but the chunks and the given labels, so that a server can refuse a frame by its header.
absl::Status ValidateHeader(const Frame& frame);

}  // namespace facet
