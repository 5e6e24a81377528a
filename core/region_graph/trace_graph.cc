#include "core/region_graph/trace_graph.h"

#include "absl/strings/str_cat.h"
#include "core/device/parallel.h"
#include "core/region_graph/edges.h"
#include "core/region_graph/kinds.h"
#include "core/region_graph/orientation.h"
#include "core/region_graph/outline.h"

namespace facet {
namespace {

constexpr std::size_t kCellsWorthThreads = 3000;

std::vector<OutlinedPlane> TraceSurfaces(const Rasters& rasters, const Space& space, const std::vector<Region>& regions,
                                         const std::vector<Shape>& shapes) {
  std::vector<OutlinedPlane> surfaces(regions.size());
  ForEachOnHost(regions.size(), rasters.cells.size() > kCellsWorthThreads, [&](Index r) {
    const RasterGrid& grid = rasters.grids[r];
    // The grid's axes are floats, so the exact plane is laid over them.
    const Vec3d normal = ToVec3(regions[r].normal), centroid = space.In(regions[r].centroid);
    const Vec3d origin = grid.origin.As<double>() * space.metres, u = Normalized(Cross(grid.v.As<double>(), normal));
    surfaces[r] = {.grid = grid,
                   .metres = space.metres,
                   .origin = origin - normal * Dot(origin - centroid, normal),
                   .u = u,
                   .v = Cross(normal, u),
                   .normal = normal,
                   .centroid = centroid,
                   .rms = regions[r].rms * space.metres,
                   .planar = FacesOneWay(shapes[r]),
                   .points = rasters.points[r]};
    TraceOutline(std::span(rasters.cells).subspan(grid.first_cell, grid.columns * grid.rows), surfaces[r]);
  });
  return surfaces;
}

void ReportRegion(const OutlinedPlane& surface, Shape shape, const Space& space, Region& region) {
  region.kind = shape == Shape::kClutter ? RegionKind::kClutter : KindOf(surface, space.up);
  if (Dot(surface.normal, space.up) < 0) region.step_height = 0;
  ReportOutline(surface, space, region);
}

}  // namespace

RegionGraph TraceGraph(const Rasters& rasters, std::vector<Region> regions, const std::vector<Shape>& shapes,
                       const std::vector<GroupPair>& neighbouring, const Space& space, bool viewpoint_known,
                       bool up_given) {
  std::vector<OutlinedPlane> surfaces = TraceSurfaces(rasters, space, regions, shapes);
  const std::vector<Pair> pairs = FindPairs(surfaces, neighbouring, space.up);
  std::vector<Crease> creases = FindCreases(surfaces, pairs);
  SnapToCreases(pairs, creases, surfaces);
  if (!viewpoint_known) FaceOpenSide(pairs, creases, space.up, surfaces, regions);
  ForEachOnHost(surfaces.size(), rasters.cells.size() > kCellsWorthThreads,
                [&](Index r) { ReportRegion(surfaces[r], shapes[r], space, regions[r]); });
  auto [edges, steps] = FindEdges(surfaces, pairs, creases, space, regions);
  std::vector<Staircase> staircases = FindStaircases(surfaces, steps, space);
  for (const Staircase& staircase : staircases) {
    for (const std::uint32_t id : staircase.treads) regions[id - 1].kind = RegionKind::kStairs;
  }

  RegionGraph graph{.regions = std::move(regions),
                    .edges = std::move(edges),
                    .staircases = std::move(staircases),
                    .edges_left_out = neighbouring.size() > kMaxPairs,
                    .space = space,
                    .surfaces = std::move(surfaces)};
  if (const char* doubt = up_given ? nullptr : DoubtAboutUp(graph)) {
    graph.doubt_about_up = absl::StrCat("up was taken to be +z, but then ", doubt, "; give the up direction");
  }
  return graph;
}

}  // namespace facet
