#include "core/navigation/travel.h"

#include <algorithm>
#include <map>

#include "core/region_graph/edges.h"

namespace facet::navigation {
namespace {

using Ends = std::pair<std::uint32_t, std::uint32_t>;
using Crossings = std::vector<std::pair<Index, Index>>;  // Pairs of spots.

Ends EndsOf(const Edge& edge) { return {edge.a, edge.b}; }

// For a way across that the outlines do not show: a higher step, or a gap that the robot trusts.
Edge EdgeAlong(Ends ends, const Crossings& crossings, const Terrain& terrain, const Footing& footing, double metres) {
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

void MarkNothing(Result& result) {
  for (Region& region : result.regions) region.standable = false;
  for (Edge& edge : result.edges) edge.crossable = false;
}

}  // namespace

void RefuseTravel(const std::string& reason, Result& result) {
  MarkNothing(result);
  if (result.parameters.options.navigation.route) result.route = {.reason = reason};
}

bool ReportTravel(const Terrain& terrain, const std::vector<Surface>& surfaces, Result& result) {
  Parameters& parameters = result.parameters;
  NavigationOptions& options = parameters.options.navigation;
  const double metres = MetresPer(parameters.options.unit);
  const Footing footing(terrain,
                        parameters.viewpoint ? std::optional(terrain.In(*parameters.viewpoint)) : std::nullopt);
  if (footing.too_large()) return false;

  MarkNothing(result);
  const std::vector<Spot>& spots = footing.spots();
  std::map<Ends, Crossings> crossed;
  for (Index s = 0; s < spots.size(); ++s) {
    if (!spots[s].fits) continue;
    result.regions[spots[s].label - 1].standable = true;
    for (const Index n : spots[s].next) {
      if (n == kNone || !spots[n].fits || spots[n].label <= spots[s].label) continue;
      crossed[{spots[s].label, spots[n].label}].emplace_back(s, n);
    }
  }
  for (Edge& edge : result.edges) edge.crossable = crossed.erase(EndsOf(edge)) > 0;
  for (const auto& [ends, crossings] : crossed) {
    Edge& edge = result.edges.emplace_back(EdgeAlong(ends, crossings, terrain, footing, metres));
    edge.angle = DegreesBetween(surfaces[edge.a - 1].normal, surfaces[edge.b - 1].normal);
    edge.crossable = true;
  }
  std::ranges::sort(result.edges, {}, EndsOf);

  const std::optional<Footing::Patch>& patch = footing.blind_patch();
  if (patch) result.blind_patch = {terrain.Out(patch->centre), patch->radius / metres, std::uint32_t(patch->label)};
  if (options.robot && !options.robot->blind_radius) {
    options.robot->blind_radius = patch ? patch->radius : 0;
    parameters.assumed.emplace_back("navigation.robot.blind_radius");
  }
  if (options.route) {
    Route route = FindRoute(terrain, footing, *options.route);
    route.length /= metres;
    result.route = std::move(route);
  }
  return true;
}

}  // namespace facet::navigation
