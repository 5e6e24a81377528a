#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <algorithm>
#include <memory>

#include "core/region_graph/outline.h"

namespace facet {
namespace {

constexpr double kSliverCells = 0.5;  // Mending leaves slivers where rings crossed.

using Corners = std::vector<Vec2d>;
using Shape = std::vector<Corners>;  // A shell, then its holes.

double SignedArea(const Corners& ring) {
  double twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) twice += Cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return twice / 2;
}

// Most outlines are one convex ring, whose validity needs no library.
bool IsConvex(const Corners& ring) {
  for (std::size_t i = 0, n = ring.size(); i < n; ++i) {
    const Vec2d a = ring[i], b = ring[(i + 1) % n];
    if (Cross(b - a, ring[(i + 2) % n] - b) <= 0 || (i > 0 && i + 1 < n && Cross(a - ring[0], b - ring[0]) <= 0) ||
        (i > 1 && Cross(ring[1] - ring[0], a - ring[0]) <= 0)) {
      return false;
    }
  }
  return true;
}

class Geos {
 public:
  Geos() = default;
  Geos(const Geos&) = delete;
  Geos& operator=(const Geos&) = delete;
  ~Geos() { GEOS_finish_r(context_); }

  void Mend(std::vector<Shape>& shapes, double least_area) {
    const auto destroy = [&](GEOSGeometry* geometry) { GEOSGeom_destroy_r(context_, geometry); };
    using Owned = std::unique_ptr<GEOSGeometry, decltype(destroy)>;
    const Owned geometry(Write(shapes), destroy);
    if (GEOSisValid_r(context_, geometry.get()) == 1) return;
    // A buffer of no width keeps what the rings wind around, and drops the loops that turned inside out.
    const Owned mended(GEOSBuffer_r(context_, geometry.get(), 0, 1), destroy);
    shapes.clear();
    for (int p = 0; mended && p < GEOSGetNumGeometries_r(context_, mended.get()); ++p) {
      const GEOSGeometry* polygon = GEOSGetGeometryN_r(context_, mended.get(), p);
      Shape shape = {Read(GEOSGetExteriorRing_r(context_, polygon))};
      if (std::abs(SignedArea(shape[0])) <= least_area) continue;
      for (int h = 0; h < GEOSGetNumInteriorRings_r(context_, polygon); ++h) {
        shape.push_back(Read(GEOSGetInteriorRingN_r(context_, polygon, h)));
      }
      shapes.push_back(std::move(shape));
    }
  }

 private:
  GEOSGeometry* Write(const std::vector<Shape>& shapes) {
    std::vector<GEOSGeometry*> polygons, rings;
    for (const Shape& shape : shapes) {
      rings.clear();
      for (Corners ring : shape) {
        ring.push_back(ring[0]);
        rings.push_back(GEOSGeom_createLinearRing_r(
            context_, GEOSCoordSeq_copyFromBuffer_r(context_, &ring[0].x, ring.size(), 0, 0)));
      }
      polygons.push_back(GEOSGeom_createPolygon_r(context_, rings[0], rings.data() + 1, rings.size() - 1));
    }
    return GEOSGeom_createCollection_r(context_, GEOS_MULTIPOLYGON, polygons.data(), polygons.size());
  }

  Corners Read(const GEOSGeometry* ring) {
    Corners corners(GEOSGetNumCoordinates_r(context_, ring));
    if (corners.empty()) return corners;
    GEOSCoordSeq_copyToBuffer_r(context_, GEOSGeom_getCoordSeq_r(context_, ring), &corners[0].x, 0, 0);
    corners.pop_back();
    return corners;
  }

  GEOSContextHandle_t context_ = GEOS_init_r();
};

std::vector<Shape> ShapesOf(const OutlinedPlane& surface) {
  std::vector<Shape> shapes(surface.rings.size());
  for (const Ring& ring : surface.rings) {
    Corners& corners = shapes[ring.shell].emplace_back();
    corners.reserve(ring.sides.size());
    for (const Side& side : ring.sides) corners.push_back(side.start);
  }
  std::erase_if(shapes, [](const Shape& shape) { return shape.empty(); });
  return shapes;
}

}  // namespace

void ReportOutline(const OutlinedPlane& surface, const Space& space, Region& region) {
  std::vector<Shape> shapes = ShapesOf(surface);
  if (shapes.empty()) return;
  if (shapes.size() > 1 || shapes[0].size() > 1 || !IsConvex(shapes[0][0])) {
    thread_local Geos geos;
    geos.Mend(shapes, Min(kSliverCells * Square(surface.grid.cell * surface.metres), std::abs(surface.Area()) / 10));
  }
  std::ranges::stable_sort(shapes, std::greater{}, [](const Shape& shape) { return std::abs(SignedArea(shape[0])); });

  const bool turned = Dot(Cross(surface.u, surface.v), surface.normal) < 0;
  const auto report = [&](const Corners& ring, bool hole) {
    const double area = SignedArea(ring);
    region.area += (hole ? -std::abs(area) : std::abs(area)) / Square(space.metres);
    std::vector<Vector3> points(ring.size());
    std::ranges::transform(ring, points.begin(), [&](Vec2d p) { return space.Out(surface.Raised(p)); });
    if ((area < 0) != (hole != turned)) std::ranges::reverse(points);
    return points;
  };
  for (const Shape& shape : shapes) {
    Polygon& polygon = region.outline.emplace_back(Polygon{report(shape[0], false)});
    for (std::size_t h = 1; h < shape.size(); ++h) polygon.holes.push_back(report(shape[h], true));
  }
}

}  // namespace facet
