#include <algorithm>
#include <map>
#include <set>

#include "core/navigation/footing.h"

namespace facet {
namespace {

constexpr double kMaxSlant = 2.5;  // Run over drop.
constexpr double kMaxRadius = 10;

Vec2d Aside(Vec3d place, Vec3d viewpoint) { return {place.x - viewpoint.x, place.y - viewpoint.y}; }

}  // namespace

bool Footing::HasSpotNear(Index column, double height) const {
  for (Index s = FirstIn(column); s != kNone; s = spots_[s].other_storey) {
    if (std::abs(spots_[s].height - height) < Max(robot_.height, robot_.max_step)) return true;
  }
  return false;
}

// The robot stands on the ground, large enough for it, that most of the sensor's steepest rays hit.
std::optional<Footing::BlindDisc> Footing::FindBlindPatch(Vec3d viewpoint) const {
  const auto slant = [&](Index s) {
    const double drop = viewpoint.z - spots_[s].height;
    return drop > 0 && terrain_.Area(spots_[s].label) > Square(robot_.width) ? Norm(Aside(Place(s), viewpoint)) / drop
                                                                             : kHuge;
  };
  double steepest = kHuge;
  for (Index s = 0; s < spots_.size(); ++s) steepest = Min(steepest, slant(s));
  if (steepest == kHuge || (!robot_.blind_radius && steepest > kMaxSlant)) return {};
  struct Hits {
    Index points = 0;
    double nearest = kHuge;
  };
  std::map<std::int32_t, Hits> hits;
  for (Index s = 0; s < spots_.size(); ++s) {
    if (slant(s) > 1.1 * steepest + 0.1) continue;
    Hits& own = hits[spots_[s].label];
    own = {own.points + spots_[s].points, Min(own.nearest, Norm(Aside(Place(s), viewpoint)))};
  }
  const auto [label, best] = *std::ranges::max_element(hits, {}, [](const auto& entry) { return entry.second.points; });
  return BlindDisc{{viewpoint.x, viewpoint.y, terrain_.PlaneHeight(label, viewpoint)},
                   robot_.blind_radius.value_or(Min(best.nearest + robot_.width / 2, kMaxRadius)),
                   label};
}

// A radius that was given is trusted all round. A measured one is trusted only on the way to ground that was seen,
// since a camera is blind to a wall behind it as well.
void Footing::AddBlindPatch(const BlindDisc& patch) {
  constexpr double kBearings = 12;  // For each unit of x or y in a direction.
  std::set<std::pair<long, long>> bearings;
  for (Index s = 0; s < spots_.size(); ++s) {
    const Vec2d aside = Aside(Place(s), patch.centre), bearing = Direction(aside) * kBearings;
    if (spots_[s].label == patch.label && Norm(aside) <= patch.radius)
      bearings.emplace(std::lround(bearing.x), std::lround(bearing.y));
  }
  std::vector<Vec2d> ways;
  ways.reserve(bearings.size());
  for (const auto& [x, y] : bearings) ways.push_back(Direction(Vec2d{double(x), double(y)}));
  const double margin = robot_.width / 2 + 2 * terrain_.cell();

  terrain_.ForColumnsNear(patch.centre, patch.radius, [&](Index column) {
    const Vec3d place = terrain_.Centre(column, 0);
    const Vec2d aside = Aside(place, patch.centre);
    const auto leads_past = [&](Vec2d way) { return Norm(aside - way * Max(Dot(aside, way), 0.)) <= margin; };
    if (!robot_.blind_radius && std::ranges::none_of(ways, leads_past)) return;
    const double height = terrain_.PlaneHeight(patch.label, place);
    if (!HasSpotNear(column, height) && !terrain_.ShowsHole(column, height, {2 * patch.radius, 0, 0}) &&
        !terrain_.Blocked(terrain_.Column(column), height, height + robot_.max_step)) {
      Add(column, patch.label, height, 0);
    }
  });
}

}  // namespace facet
