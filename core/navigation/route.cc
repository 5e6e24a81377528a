#include <algorithm>
#include <queue>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/navigation/travel.h"

namespace facet {
namespace {

// How far an end of a route may be from its ground, in metres.
constexpr double kMaxAside = 0.25, kMaxAbove = 2.5, kMaxBelow = 0.2;
// Costs. Changing region has one so that a way along a boundary does not weave across it.
constexpr Index kStraight = 10, kDiagonal = 14, kNewRegion = 20;

// The spot that the robot would stand on for a point.
absl::StatusOr<Index> Locate(const Terrain& terrain, const Footing& footing, const char* name, Vec3d point) {
  const std::vector<Spot>& spots = footing.spots();
  double best = kHuge;
  Index spot = kNone;
  std::int32_t label = 0;
  const auto consider = [&](Vec3d place, std::int32_t its_label, Index its_spot) {
    const Vec3d offset = point - place;
    // Bare ground must be well nearer than a spot, which is otherwise the better answer.
    const double cost =
        Norm(Vec2d{offset.x, offset.y}) + 0.3 * std::abs(offset.z) + (its_spot == kNone) * terrain.cell();
    if (offset.z >= -kMaxBelow && offset.z <= kMaxAbove && cost < best) best = cost, spot = its_spot, label = its_label;
  };
  terrain.ForColumnsNear(point, kMaxAside, [&](Index column) {
    for (Index s = footing.FirstIn(column); s != kNone; s = spots[s].other_storey) {
      consider(footing.Place(s), spots[s].label, s);
    }
    for (const Voxel& voxel : terrain.Column(column)) {
      if (terrain.IsGround(voxel.label()))
        consider(terrain.Centre(column, terrain.Height(voxel)), voxel.label(), kNone);
    }
  });
  if (label == 0) return absl::NotFoundError(absl::StrCat("no ground was seen at the ", name, " or just below it"));
  if (!terrain.Bears(label)) {
    return absl::NotFoundError(
        absl::StrCat("the ", name, " is on region ", label, ", whose slope or steps are too much for the robot"));
  }

  // The nearest spot that fits, within the robot's width.
  absl::flat_hash_map<Index, int> steps = {{spot, 0}};
  std::queue<Index> reached;
  if (spot != kNone) reached.push(spot);
  for (; !reached.empty(); reached.pop()) {
    const Index s = reached.front();
    if (spots[s].fits) return s;
    const int next_steps = steps[s] + 1;
    for (const Index n : spots[s].next) {
      const bool near = next_steps * terrain.cell() <= terrain.robot().width + terrain.cell();
      if (n != kNone && near && steps.emplace(n, next_steps).second) reached.push(n);
    }
  }
  return absl::NotFoundError(absl::StrCat("the robot does not fit at the ", name, ", on region ", label,
                                          ": an obstacle, a drop or unseen ground is too near"));
}

// A* over the spots that fit. Returns the way to the goal or, failing that, to the nearest spot reached.
std::vector<Index> Search(const Footing& footing, Index start, Index goal) {
  const std::vector<Spot>& spots = footing.spots();
  const auto estimate = [&](Index s) {
    const auto apart = [](Index a, Index b) { return Max(a, b) - Min(a, b); };
    const Index x = apart(spots[s].column % Terrain::kRow, spots[goal].column % Terrain::kRow);
    const Index y = apart(spots[s].column / Terrain::kRow, spots[goal].column / Terrain::kRow);
    return kStraight * Max(x, y) + (kDiagonal - kStraight) * Min(x, y);
  };
  const auto step = [&](Index s, int way) {
    const Index n = spots[s].next[way % 4];
    return n != kNone && spots[n].fits ? n : kNone;
  };
  std::vector<Index> cost(spots.size(), kNone), before(spots.size(), kNone);
  std::priority_queue<std::pair<Index, Index>, std::vector<std::pair<Index, Index>>, std::greater<>> open;
  const auto offer = [&](Index from, Index to, Index length) {
    const Index total = cost[from] + length + (spots[from].label != spots[to].label) * kNewRegion;
    if (total >= cost[to]) return;
    cost[to] = total, before[to] = from;
    open.emplace(total + estimate(to), to);
  };
  Index nearest = start;
  cost[start] = 0;
  open.emplace(estimate(start), start);
  while (!open.empty() && nearest != goal) {
    const auto [priority, s] = open.top();
    open.pop();
    if (priority != cost[s] + estimate(s)) continue;
    const Vec3d target = footing.Place(goal);
    if (s == goal || SquaredNorm(footing.Place(s) - target) < SquaredNorm(footing.Place(nearest) - target)) nearest = s;
    for (int way = 0; way < 4; ++way) {
      const Index n = step(s, way);
      if (n == kNone) continue;
      offer(s, n, kStraight);
      // Regions change on straight steps only, as those are what make an edge crossable.
      const Index corner = step(n, way + 1);
      if (corner != kNone && spots[corner].label == spots[s].label) offer(s, corner, kDiagonal);
    }
  }
  std::vector<Index> way;
  for (Index s = nearest; s != kNone; s = before[s]) way.push_back(s);
  std::ranges::reverse(way);
  return way;
}

}  // namespace

Route FindRoute(const Terrain& terrain, const Footing& footing, const RouteRequest& request) {
  const absl::StatusOr<Index> start = Locate(terrain, footing, "start", terrain.In(request.start));
  if (!start.ok()) return {.reason = std::string(start.status().message())};
  const absl::StatusOr<Index> goal = Locate(terrain, footing, "goal", terrain.In(request.goal));
  if (!goal.ok()) return {.reason = std::string(goal.status().message())};

  const std::vector<Spot>& spots = footing.spots();
  const std::vector<Index> way = Search(footing, *start, *goal);
  if (way.back() != *goal) {
    const auto [x, y, z] = terrain.Out(footing.Place(way.back()));
    return {.reason = absl::StrFormat(
                "no seen ground that the robot can cross leads from region %d to the goal on region "
                "%d; it gets no nearer than %.2f,%.2f,%.2f on region %d (gaps between points over max_gap, %g m, count "
                "as unseen)",
                spots[*start].label, spots[*goal].label, x, y, z, spots[way.back()].label, terrain.robot().max_gap)};
  }

  Route route{.found = true};
  for (std::size_t i = 0; i < way.size(); ++i) {
    const Spot &spot = spots[way[i]], &last = spots[way[i > 0 ? i - 1 : 0]],
               &next = spots[way[Min(i + 1, way.size() - 1)]];
    const Vec3d here = footing.Place(way[i]), back = footing.Place(way[i > 0 ? i - 1 : 0]);
    if (i == 0 || spot.label != last.label) route.regions.push_back(spot.label);
    if (spot.label != last.label) {
      route.crossings.push_back(terrain.Out({(here.x + back.x) / 2, (here.y + back.y) / 2, Max(here.z, back.z)}));
    }
    const bool turns = spot.column - last.column != next.column - spot.column;
    const bool steps = std::abs(next.height + last.height - 2 * spot.height) > 0.03;
    if (i == 0 || turns || steps) route.path.push_back(terrain.Out(here));
    route.length += Norm(here - back);
  }
  return route;
}

}  // namespace facet
