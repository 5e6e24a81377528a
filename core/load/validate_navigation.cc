#include <cmath>

#include "core/load/checks.h"
#include "core/options.h"

namespace facet {
namespace {

constexpr double kMaxRange = 1e9;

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
  if (options.robot) status.Update(Check(options.robot->Rules()));
  if (options.route) {
    status.Update(Bounded("route.start", options.route->start));
    status.Update(Bounded("route.goal", options.route->goal));
  }
  status.Update(Check(options.Rules()));
  for (int axis = 0; options.body_box && axis < 3; ++axis) {
    const double low = options.body_box->low[axis];
    status.Update(Within("a low side of body_box", low, -kMaxRange, kMaxRange));
    status.Update(Within("a high side of body_box", options.body_box->high[axis], low, kMaxRange));
  }
  if (options.tracking) status.Update(Validate(*options.tracking));
  return status;
}

}  // namespace facet
