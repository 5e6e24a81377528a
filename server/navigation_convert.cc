#include "server/navigation_convert.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace facet::server {
namespace {

using Numbers = google::protobuf::RepeatedField<double>;

template <std::size_t kSize>
absl::Status Read(const char* field, const Numbers& from, std::array<double, kSize>& to) {
  if (from.size() != kSize) {
    return absl::InvalidArgumentError(absl::StrCat(field, " has ", from.size(), " numbers but must have ", kSize));
  }
  std::ranges::copy(from, to.begin());
  return absl::OkStatus();
}

template <std::size_t kSize>
void Write(const std::array<double, kSize>& from, Numbers* to) {
  to->Add(from.begin(), from.end());
}

void Write(const std::vector<Vector3>& points, Numbers* to) {
  to->Reserve(static_cast<int>(3 * points.size()));
  for (const Vector3& point : points) Write(point, to);
}

Robot FromProto(const v1::Robot& from) {
  Robot robot = from.type() == v1::Robot::legged ? Robot::Legged() : Robot::Wheeled();
  if (from.has_max_slope()) robot.max_slope = from.max_slope();
  if (from.has_max_step()) robot.max_step = from.max_step();
  if (from.has_width()) robot.width = from.width();
  if (from.has_height()) robot.height = from.height();
  if (from.has_max_gap()) robot.max_gap = from.max_gap();
  if (from.has_blind_radius()) robot.blind_radius = from.blind_radius();
  return robot;
}

absl::Status Read(const v1::Tracking& from, Tracking& to) {
  absl::Status status;
  if (!from.position().empty()) status.Update(Read("tracking.position", from.position(), to.position));
  if (!from.orientation().empty()) status.Update(Read("tracking.orientation", from.orientation(), to.orientation));
  if (from.tracks().tracks_size() > static_cast<int>(kMaxTracks)) {
    return absl::InvalidArgumentError(
        absl::StrCat("tracking has ", from.tracks().tracks_size(), " tracks but may have ", kMaxTracks));
  }
  to.tracks.last_id = from.tracks().last_id();
  for (const v1::Tracks::Track& message : from.tracks().tracks()) {
    Track& track = to.tracks.tracks.emplace_back(Track{message.id(), message.unseen_frames(), message.weight()});
    status.Update(Read("a track's normal", message.normal(), track.normal));
    status.Update(Read("a track's centre", message.centre(), track.centre));
    const Numbers& xyz = message.extremes();
    if (xyz.size() % 3 != 0) return absl::InvalidArgumentError("a track's extremes must be three numbers each");
    for (int i = 0; i < xyz.size(); i += 3) track.extremes.push_back({xyz[i], xyz[i + 1], xyz[i + 2]});
  }
  return status;
}

void Write(const Robot& from, v1::Robot* to) {
  to->set_type(static_cast<v1::Robot::Type>(from.type));
  to->set_max_slope(from.max_slope);
  to->set_max_step(from.max_step);
  to->set_width(from.width);
  to->set_height(from.height);
  to->set_max_gap(from.max_gap);
  if (from.blind_radius) to->set_blind_radius(*from.blind_radius);
}

void Write(const NavigationOptions& from, v1::NavigationOptions* to) {
  if (from.robot) Write(*from.robot, to->mutable_robot());
  if (from.route) {
    Write(from.route->start, to->mutable_route()->mutable_start());
    Write(from.route->goal, to->mutable_route()->mutable_goal());
  }
  if (from.min_range) to->set_min_range(*from.min_range);
  if (from.max_range) to->set_max_range(*from.max_range);
  if (from.body_box) Write({from.body_box->low, from.body_box->high}, to->mutable_body_box());
  if (from.tracking) {
    Write(from.tracking->position, to->mutable_tracking()->mutable_position());
    Write(from.tracking->orientation, to->mutable_tracking()->mutable_orientation());
  }
}

void Write(const Region& from, v1::Region* to) {
  for (const Polygon& polygon : from.outline) {
    v1::Polygon* message = to->add_outline();
    Write(polygon.outer, message->mutable_outer()->mutable_xyz());
    for (const auto& hole : polygon.holes) Write(hole, message->add_holes()->mutable_xyz());
  }
  to->set_step_height(from.step_height);
  if (from.standable) to->set_standable(*from.standable);
  to->set_track(from.track);
}

void Write(const Edge& from, v1::Edge* to) {
  to->set_a(from.a);
  to->set_b(from.b);
  Write(from.boundary, to->mutable_boundary());
  to->set_length(from.length);
  to->set_angle(from.angle);
  to->set_shape(static_cast<v1::Edge::Shape>(from.shape));
  to->set_step_height(from.step_height);
  if (from.crossable) to->set_crossable(*from.crossable);
}

void Write(const Staircase& from, v1::Staircase* to) {
  to->mutable_treads()->Add(from.treads.begin(), from.treads.end());
  to->set_rise(from.rise);
  to->set_going(from.going);
  to->set_width(from.width);
  Write(from.heading, to->mutable_heading());
  to->set_steps(from.steps);
  to->set_bottom(from.bottom);
  to->set_top(from.top);
}

void Write(const BlindPatch& from, v1::BlindPatch* to) {
  Write(from.centre, to->mutable_centre());
  to->set_radius(from.radius);
  to->set_region(from.region);
}

void Write(const Route& from, v1::Route* to) {
  to->set_found(from.found);
  to->set_reason(from.reason);
  to->mutable_regions()->Add(from.regions.begin(), from.regions.end());
  Write(from.crossings, to->mutable_crossings());
  Write(from.path, to->mutable_path());
  to->set_length(from.length);
}

void Write(const Tracks& from, v1::Tracks* to) {
  to->set_last_id(from.last_id);
  for (const Track& track : from.tracks) {
    v1::Tracks::Track* message = to->add_tracks();
    message->set_id(track.id);
    message->set_unseen_frames(track.unseen_frames);
    message->set_weight(track.weight);
    Write(track.normal, message->mutable_normal());
    Write(track.centre, message->mutable_centre());
    Write(track.extremes, message->mutable_extremes());
  }
}

}  // namespace

absl::StatusOr<NavigationOptions> NavigationFromProto(const v1::NavigationOptions& message) {
  NavigationOptions options;
  absl::Status status;
  if (!v1::Robot::Type_IsValid(message.robot().type())) {
    return absl::InvalidArgumentError(
        absl::StrCat("robot.type is ", message.robot().type(), " but must be wheeled or legged"));
  }
  if (message.has_robot()) options.robot = FromProto(message.robot());
  if (message.has_route()) {
    RouteRequest& route = options.route.emplace();
    status.Update(Read("route.start", message.route().start(), route.start));
    status.Update(Read("route.goal", message.route().goal(), route.goal));
  }
  if (message.has_min_range()) options.min_range = message.min_range();
  if (message.has_max_range()) options.max_range = message.max_range();
  if (!message.body_box().empty()) {
    std::array<double, 6> sides{};
    status.Update(Read("body_box", message.body_box(), sides));
    options.body_box = {{sides[0], sides[1], sides[2]}, {sides[3], sides[4], sides[5]}};
  }
  if (message.has_tracking()) status.Update(Read(message.tracking(), options.tracking.emplace()));
  if (!status.ok()) return status;
  return options;
}

void AddNavigation(const Result& result, v1::Result& message) {
  Write(result.parameters.options.navigation, message.mutable_parameters()->mutable_navigation());
  for (int r = 0; r < message.regions_size(); ++r) Write(result.regions[r], message.mutable_regions(r));
  message.clear_edges();
  for (const Edge& edge : result.edges) Write(edge, message.add_edges());
  for (const Staircase& staircase : result.staircases) Write(staircase, message.add_staircases());
  message.set_up_implausible(result.up_implausible);
  if (result.blind_patch) Write(*result.blind_patch, message.mutable_blind_patch());
  if (result.route) Write(*result.route, message.mutable_route());
  if (result.tracks) Write(*result.tracks, message.mutable_tracks());
}

}  // namespace facet::server
