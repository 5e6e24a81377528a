#include <cmath>

#include "core/load/checks.h"
#include "core/options.h"

namespace facet {
namespace {

constexpr double kMaxRange = 1e9;

absl::Status Validate(const Robot& robot) {
  absl::Status status;
  status.Update(Within("robot.max_slope", robot.max_slope, 0, 60));
  status.Update(Within("robot.max_step", robot.max_step, 0, 2));
  status.Update(Within("robot.width", robot.width, 0.01, 20));
  status.Update(Within("robot.height", robot.height, 0.01, 20));
  status.Update(Within("robot.max_gap", robot.max_gap, 0, 1));
  status.Update(Within("robot.blind_radius", robot.blind_radius, 0, 10));
  return status;
}

absl::Status Validate(const Tracking& tracking) {
  const auto [x, y, z, w] = tracking.orientation;
  absl::Status status = Bounded("tracking.position", tracking.position);
  status.Update(Within("the norm of tracking.orientation", std::sqrt(x * x + y * y + z * z + w * w), 0.9, 1.1));
  status.Update(Within("the number of tracks", tracking.tracks.tracks.size(), 0, kMaxTracks));
  status.Update(Within("tracks.last_id", tracking.tracks.last_id, 0, 0x1p53));
  for (const Track& track : tracking.tracks.tracks) {
    status.Update(Within("a track's id", track.id, 1, tracking.tracks.last_id));
    status.Update(Within("a track's weight", track.weight, 0, 1e12));
    status.Update(Within("the norm of a track's normal", std::hypot(track.normal[0], track.normal[1], track.normal[2]),
                         0.9, 1.1));
    status.Update(Bounded("a track's centre", track.centre));
    status.Update(Within("the number of a track's extremes", track.extremes.size(), 1, kTrackExtremes));
    for (const Vector3& point : track.extremes) status.Update(Bounded("a track's extreme", point));
  }
  return status;
}

}  // namespace

absl::Status Validate(const NavigationOptions& options) {
  absl::Status status;
  if (options.robot) status.Update(Validate(*options.robot));
  if (options.route) {
    status.Update(Bounded("route.start", options.route->start));
    status.Update(Bounded("route.goal", options.route->goal));
  }
  status.Update(Within("min_range", options.min_range, 0, kMaxRange));
  status.Update(Within("max_range", options.max_range, options.min_range.value_or(0), kMaxRange));
  for (int axis = 0; options.body_box && axis < 3; ++axis) {
    const double low = options.body_box->low[axis];
    status.Update(Within("a low side of body_box", low, -kMaxRange, kMaxRange));
    status.Update(Within("a high side of body_box", options.body_box->high[axis], low, kMaxRange));
  }
  if (options.tracking) status.Update(Validate(*options.tracking));
  return status;
}

}  // namespace facet
