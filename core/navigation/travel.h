#pragma once

#include "core/navigation/footing.h"

namespace facet {

// Where one robot can go.
struct Travel {
  Robot robot;                  // With its blind radius, if that was measured.
  std::vector<bool> standable;  // For each region.
  std::vector<bool> crossable;  // For each of the graph's edges.
  std::vector<Edge> shortcuts;  // Ways across that the outlines do not show: a higher step, or a gap that it trusts.
  std::optional<BlindPatch> blind_patch;
  std::optional<Route> route;
  std::string note;
};

Travel FindTravel(const RegionGraph& graph, const Terrain& terrain, const std::optional<Vector3>& viewpoint,
                  const std::optional<RouteRequest>& route);

// Where none of it can be worked out: nothing is standable or crossable, and the route says why.
Travel RefuseTravel(const RegionGraph& graph, const Robot& robot, const std::optional<RouteRequest>& route,
                    const std::string& reason);
Travel RefuseAsTooLarge(const RegionGraph& graph, const Robot& robot, const std::optional<RouteRequest>& route);

// The shortest way that the footprint fits. Lengths are in metres.
Route FindRoute(const Terrain& terrain, const Footing& footing, const RouteRequest& request);

}  // namespace facet
