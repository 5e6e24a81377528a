#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "core/frame.h"
#include "core/navigation/options.h"

namespace facet {

enum class Unit { kMetre, kCentimetre, kMillimetre };
enum class OutlierMode { kScene, kObject, kOff };
enum class EdgeDistance { kByWord, kByAngle };  // Equation 4, corrected, or equation 3 alone.

inline constexpr std::uint32_t kMaxNeighbours = 16;
inline constexpr std::uint32_t kMaxWords = 64;

// Mirrors proto/facet/v1/options.proto, which describes each field. Lengths are in metres; an unset one is measured
// from the cloud.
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
absl::Status Validate(const Frame& frame);
// Checks all but the chunks and the given labels, so that a server can refuse a frame by its header.
absl::Status ValidateHeader(const Frame& frame);

}  // namespace facet
