#pragma once

#include "core/region_graph/surface.h"
#include "core/regions/regions.h"

// The passes over the points. Everything after them runs on the host.
namespace facet::FACET_BACKEND {

// Marks where each region has points, on a grid with a few points a cell.
Rasters RasteriseRegions(Executor& executor, const LabelledCloud& labelled, const std::vector<Region>& regions,
                         const std::optional<Vector3>& viewpoint);

// For each region: the rise of the steps that its points climb in, or 0 if it is no such slope.
std::vector<double> MeasureStepsInRamps(Executor& executor, const LabelledCloud& labelled,
                                        const std::vector<Region>& regions, const std::vector<Shape>& shapes,
                                        const Space& space);

}  // namespace facet::FACET_BACKEND
