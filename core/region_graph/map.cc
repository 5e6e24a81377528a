#include "core/region_graph/graph.h"
#include "core/region_graph/summaries.h"

namespace facet::FACET_BACKEND {

void BuildMap(Executor& executor, const Frame& frame, const LabelledCloud& labelled, Result& result) {
  const navigation::Rasters rasters = RasteriseRegions(executor, labelled, result);
  MeasureStepsInRamps(executor, labelled, result);
  const auto voxelise = [&](const navigation::VoxelGrid& grid) { return Voxelise(executor, labelled, grid); };
  navigation::CompleteGraph(rasters, labelled.cloud.origin, frame.up.has_value(), voxelise, result);
}

}  // namespace facet::FACET_BACKEND
