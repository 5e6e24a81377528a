#include "core/navigation/travel.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "core/region_graph/edges.h"

namespace facet {
namespace {

using Ends = std::pair<std::uint32_t, std::uint32_t>;
using SpotPairs = std::vector<std::pair<Index, Index>>;

Edge EdgeAlong(Ends ends, const SpotPairs& crossings, const Terrain& terrain, const Footing& footing, double metres) {
  Edge edge{.a = ends.first, .b = ends.second, .length = terrain.cell() * crossings.size() / metres};
  double height = 0;
  for (const auto& [from, to] : crossings) {
    const Vec3d a = footing.Place(from), b = footing.Place(to);
    const Vec3d middle{(a.x + b.x) / 2, (a.y + b.y) / 2, Max(a.z, b.z)}, half{(a.y - b.y) / 2, (b.x - a.x) / 2, 0};
    edge.boundary.insert(edge.boundary.end(), {terrain.Out(middle - half), terrain.Out(middle + half)});
    height += std::abs(a.z - b.z) / crossings.size();
  }
  edge.shape = height >= kMinStep ? EdgeShape::kStep : EdgeShape::kFlush;
  edge.step_height = height / metres;
  return edge;
}

Travel Nowhere(const RegionGraph& graph, const Robot& robot) {
  return {robot, std::vector<bool>(graph.regions.size()), std::vector<bool>(graph.edges.size())};
}

}  // namespace

Travel RefuseTravel(const RegionGraph& graph, const Robot& robot, const std::optional<RouteRequest>& route,
                    const std::string& reason) {
  Travel travel = Nowhere(graph, robot);
  if (route) travel.route = {.reason = reason};
  return travel;
}

Travel RefuseAsTooLarge(const RegionGraph& graph, const Robot& robot, const std::optional<RouteRequest>& route) {
  const std::string reason =
      absl::StrCat("the cloud fills more than ", VoxelGrid::kMaxVoxels, " voxels or ", Footing::kMaxSpots,
                   " cells of ground, so where the robot can go was not worked out; set max_range");
  Travel travel = RefuseTravel(graph, robot, route, reason);
  travel.note = reason;
  return travel;
}

Travel FindTravel(const RegionGraph& graph, const Terrain& terrain, const std::optional<Vector3>& viewpoint,
                  const std::optional<RouteRequest>& route) {
  const double metres = graph.space.metres;
  const Footing footing(terrain, viewpoint ? std::optional(terrain.In(*viewpoint)) : std::nullopt);
  if (footing.too_large()) return RefuseAsTooLarge(graph, terrain.robot(), route);

  Travel travel = Nowhere(graph, terrain.robot());
  const std::vector<Spot>& spots = footing.spots();
  std::map<Ends, SpotPairs> crossed;
  for (Index s = 0; s < spots.size(); ++s) {
    if (!spots[s].fits) continue;
    travel.standable[spots[s].label - 1] = true;
    for (const Index n : spots[s].next) {
      if (n == kNone || !spots[n].fits || spots[n].label <= spots[s].label) continue;
      crossed[{spots[s].label, spots[n].label}].emplace_back(s, n);
    }
  }
  for (Index e = 0; e < graph.edges.size(); ++e)
    travel.crossable[e] = crossed.erase({graph.edges[e].a, graph.edges[e].b}) > 0;
  for (const auto& [ends, crossings] : crossed) {
    Edge& edge = travel.shortcuts.emplace_back(EdgeAlong(ends, crossings, terrain, footing, metres));
    edge.angle = DegreesBetween(graph.surfaces[edge.a - 1].normal, graph.surfaces[edge.b - 1].normal);
    edge.crossable = true;
  }

  const std::optional<Footing::BlindDisc>& patch = footing.blind_patch();
  if (patch) travel.blind_patch = {terrain.Out(patch->centre), patch->radius / metres, std::uint32_t(patch->label)};
  if (!travel.robot.blind_radius) travel.robot.blind_radius = patch ? patch->radius : 0;
  if (route) {
    Route found = FindRoute(terrain, footing, *route);
    found.length /= metres;
    travel.route = std::move(found);
  }
  return travel;
}

}  // namespace facet
