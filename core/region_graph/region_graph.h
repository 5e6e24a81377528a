#pragma once

#include "core/region_graph/graph.h"
#include "core/region_graph/orientation.h"
#include "core/regions/regions.h"

namespace facet::FACET_BACKEND {

// The rule for the regions' cloud, whose middle is less its origin.
Facing FacingOf(const Regions& regions, Vec3f middle, Vec3d up);

// Outlines the regions, turns their normals, and finds their kinds, their edges and the staircases.
RegionGraph BuildRegionGraph(Executor& executor, const Regions& regions, Facing facing, const Space& space,
                             bool up_given);

}  // namespace facet::FACET_BACKEND
