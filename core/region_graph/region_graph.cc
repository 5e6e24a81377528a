#include "core/region_graph/region_graph.h"

#include "core/region_graph/summaries.h"
#include "core/region_graph/trace_graph.h"

namespace facet::FACET_BACKEND {

RegionGraph BuildRegionGraph(Executor& executor, const Regions& regions, const std::optional<Vector3>& viewpoint,
                             Facing facing, const Space& space, bool up_given) {
  std::vector<Region> faced = Faced(regions.planes, facing, space.origin);
  const Rasters rasters = RasteriseRegions(executor, regions.labelled, faced, viewpoint);
  const std::vector<double> rises = MeasureStepsInRamps(executor, regions.labelled, faced, regions.shapes, space);
  for (Region& region : faced) region.step_height = rises[region.id - 1];
  return TraceGraph(rasters, std::move(faced), regions.shapes, regions.neighbouring, space, viewpoint.has_value(),
                    up_given);
}

}  // namespace facet::FACET_BACKEND
