#pragma once

#include "core/clustering/contact.h"
#include "core/clustering/shape.h"
#include "core/region_graph/graph.h"

namespace facet {

// The host's part of BuildRegionGraph. The regions have their planes, and `neighbouring` pairs of them are linked.
RegionGraph TraceGraph(const Rasters& rasters, std::vector<Region> regions, const std::vector<Shape>& shapes,
                       const std::vector<GroupPair>& neighbouring, const Space& space, bool viewpoint_known,
                       bool up_given);

}  // namespace facet
