#pragma once

#include "core/region_graph/surface.h"

namespace facet {

// Gives a surface the rings around its raster's points, simplified to straight sides. Sides are placed to a fraction
// of a cell and without bias: in each row or column, the outermost point is short of the true rim by one over the
// number of points in a cell, on average.
void TraceOutline(std::span<const std::uint16_t> cells, OutlinedPlane& surface);

// Sets a region's outline and area from its surface. Rings that cross are mended, so the polygons are always valid.
void ReportOutline(const OutlinedPlane& surface, const Space& space, Region& region);

}  // namespace facet
