#pragma once

#include "core/navigation/footing.h"

namespace facet::navigation {

// Sets `standable` on a result's regions, `crossable` on its edges, its blind patch and, if asked for, its route.
// Sets nothing, and returns false, if there is too much ground.
bool ReportTravel(const Terrain& terrain, const std::vector<Surface>& surfaces, Result& result);

// The same where none of it can be worked out, and why.
void RefuseTravel(const std::string& reason, Result& result);

// The shortest way that the footprint fits. Lengths are in metres.
Route FindRoute(const Terrain& terrain, const Footing& footing, const RouteRequest& request);

}  // namespace facet::navigation
