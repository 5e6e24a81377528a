#pragma once

#include "core/region_graph/graph.h"
#include "core/region_graph/orientation.h"
#include "core/regions/regions.h"

namespace facet::FACET_BACKEND {

// Outlines the regions, turns their normals, and finds their kinds, their edges and the staircases.
RegionGraph BuildRegionGraph(Executor& executor, const Regions& regions, const std::optional<Vector3>& viewpoint,
                             Facing facing, const Space& space, bool up_given);

}  // namespace facet::FACET_BACKEND
