#pragma once

#include <array>
#include <optional>

#include "absl/status/status.h"
#include "core/navigation/types.h"

// These mirror proto/facet/v1/navigation.proto, which describes each field. Sizes are in metres; positions are in the
// cloud's frame and unit.
namespace facet {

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
};

// Names the field, the value and the rule it breaks.
absl::Status Validate(const NavigationOptions& options);

}  // namespace facet
