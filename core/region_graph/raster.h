#pragma once

#include <vector>

#include "core/region_graph/vec2.h"
#include "kernels/math/vec3.h"

// What the device tells the host of each region's shape.
namespace facet {

// A grid on a region's plane, in the cloud's unit. A scanner's points thin out with range, so where there is a
// viewpoint the plane is first shrunk towards the spot nearest to it by a stereographic projection, which evens them
// out.
struct RasterGrid {
  static constexpr int kSubcells = 4;  // Along each side of a cell.

  Vec3f origin, u, v;
  float warp = 0;  // One over the projection's radius; 0 for none.
  Vec2f low;       // The grid's corner, once warped.
  float cell = 0;
  float farthest = 0;  // No point is further from the origin, once warped.
  Index columns = 0, rows = 0;
  Index first_cell = 0;

  FACET_HD Vec2f Warped(Vec3f point) const {
    const Vec2f p{Dot(point - origin, u), Dot(point - origin, v)};
    if (warp == 0) return p;
    const Vec2f scaled = p * warp;
    return p * (2 / (1 + std::sqrt(1 + Dot(scaled, scaled))));
  }

  // From grid coordinates back to the plane.
  Vec2d Unwarped(Vec2d place) const {
    const Vec2d q{low.x + place.x * cell, low.y + place.y * cell};
    return q * (1 / Max(1 - Min<double>(Dot(q, q), Square<double>(farthest)) * Square<double>(warp) / 4, 1e-6));
  }

  // The size of a cell at a point of the plane, along a unit direction.
  double CellAt(Vec2d p, Vec2d direction) const {
    const double stretch = std::sqrt(1 + Dot(p, p) * Square<double>(warp));
    return cell * (1 + stretch) / 2 * std::sqrt(1 + Square(Dot(p, direction) * warp));
  }
};

struct Rasters {
  std::vector<RasterGrid> grids;     // One a region.
  std::vector<Index> points;         // The distinct points of each region.
  std::vector<std::uint16_t> cells;  // Bit 4 y + x is set if a point fell in that subcell.
};

}  // namespace facet
