#include "core/region_graph/region_graph.h"

#include "core/region_graph/summaries.h"
#include "core/region_graph/trace_graph.h"

namespace facet::FACET_BACKEND {

Facing FacingOf(const Regions& regions, Vec3f middle, Vec3d up) {
  if (!regions.viewpoint) return {.viewpoint = middle, .up = up.As<float>()};
  return {.viewpoint = (ToVec3(*regions.viewpoint) - regions.labelled.cloud.origin).As<float>()};
}

RegionGraph BuildRegionGraph(Executor& executor, const Regions& regions, Facing facing, const Space& space,
                             bool up_given) {
  std::vector<Region> faced = Faced(regions.planes, facing, space.origin);
  const Rasters rasters = RasteriseRegions(executor, regions.labelled, faced, regions.viewpoint);
  const std::vector<double> rises = MeasureStepsInRamps(executor, regions.labelled, faced, space);
  for (Region& region : faced) region.step_height = rises[region.id - 1];
  return TraceGraph(rasters, std::move(faced), regions.neighbouring, space, regions.viewpoint.has_value(), up_given);
}

}  // namespace facet::FACET_BACKEND
