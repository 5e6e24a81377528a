#pragma once

#include "core/navigation/voxel.h"
#include "core/region_graph/map.h"
#include "core/region_graph/raster.h"

// The passes over the points. Everything after them runs on the host.
namespace facet::FACET_BACKEND {

// Marks where each region has points, on a grid with a few points a cell.
navigation::Rasters RasteriseRegions(Executor& executor, const LabelledCloud& labelled, const Result& result);

// Sets step_height for each sloping region whose points climb in steps.
void MeasureStepsInRamps(Executor& executor, const LabelledCloud& labelled, Result& result);

// The occupied voxels of a grid, in order of key, unless there are too many. Points beyond the grid are left out.
std::optional<std::vector<navigation::Voxel>> Voxelise(Executor& executor, const LabelledCloud& labelled,
                                                       navigation::VoxelGrid grid);

}  // namespace facet::FACET_BACKEND
