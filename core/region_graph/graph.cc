#include "core/region_graph/graph.h"

#include "absl/strings/str_cat.h"
#include "core/device/parallel.h"
#include "core/navigation/travel.h"
#include "core/region_graph/edges.h"
#include "core/region_graph/kinds.h"
#include "core/region_graph/outline.h"
#include "core/region_graph/tracking.h"

namespace facet::navigation {
namespace {

constexpr std::size_t kCellsWorthThreads = 3000;

std::vector<Surface> TraceSurfaces(const Rasters& rasters, const Space& space, const std::vector<Region>& regions) {
  std::vector<Surface> surfaces(regions.size());
  ForEachOnHost(regions.size(), rasters.cells.size() > kCellsWorthThreads, [&](Index r) {
    const Chart& chart = rasters.charts[r];
    // The chart's axes are floats, so the exact plane is laid over them.
    const Vec3d normal = ToVec3(regions[r].normal), centroid = space.In(regions[r].centroid);
    const Vec3d origin = chart.origin.As<double>() * space.metres, u = Normalized(Cross(chart.v.As<double>(), normal));
    surfaces[r] = {.chart = chart,
                   .metres = space.metres,
                   .origin = origin - normal * Dot(origin - centroid, normal),
                   .u = u,
                   .v = Cross(normal, u),
                   .normal = normal,
                   .centroid = centroid,
                   .rms = regions[r].rms * space.metres,
                   .planar = regions[r].planar,
                   .points = rasters.points[r]};
    TraceOutline(std::span(rasters.cells).subspan(chart.first_cell, chart.columns * chart.rows), surfaces[r]);
  });
  return surfaces;
}

void ReportRegion(const Surface& surface, const Space& space, Region& region) {
  if (Dot(surface.normal, ToVec3(region.normal)) < 0) {
    region.normal = ToArray(surface.normal);
    region.offset = -region.offset;
  }
  region.kind = KindOf(surface, space.up);
  if (Dot(surface.normal, space.up) < 0) region.step_height = 0;
  ReportOutline(surface, space, region);
}

}  // namespace

void CompleteGraph(const Rasters& rasters, Vec3d cloud_origin, bool up_given, Voxeliser voxelise, Result& result) {
  NavigationOptions& options = result.parameters.options.navigation;
  const Space space{cloud_origin, MetresPer(result.parameters.options.unit), ToVec3(result.parameters.up)};

  std::vector<Surface> surfaces = TraceSurfaces(rasters, space, result.regions);
  const std::vector<Pair> pairs = FindPairs(surfaces, result.edges, space.up);
  if (result.edges.size() > kMaxPairs)
    result.notes.push_back(absl::StrCat("more than ", kMaxPairs, " pairs of regions touch; some edges are left out"));
  std::vector<Crease> creases = FindCreases(surfaces, pairs);
  SnapToCreases(pairs, creases, surfaces);
  if (!result.parameters.viewpoint) FaceOpenSide(pairs, creases, space.up, surfaces);
  ForEachOnHost(surfaces.size(), rasters.cells.size() > kCellsWorthThreads,
                [&](Index r) { ReportRegion(surfaces[r], space, result.regions[r]); });
  ReportStaircases(surfaces, ReportEdges(surfaces, pairs, creases, space, result), space, result);

  if (const char* doubt = up_given ? nullptr : DoubtAboutUp(result)) {
    result.up_implausible = true;
    result.notes.push_back(absl::StrCat("up was taken to be +z, but then ", doubt, "; give the up direction"));
  }
  if (options.route && !options.robot) options.robot = Robot::Wheeled();
  if (options.robot && result.up_implausible) {
    RefuseTravel(result.notes.back(), result);
  } else if (options.robot) {
    const VoxelGrid grid = Terrain::GridFor(result, space);
    std::optional<std::vector<Voxel>> voxels = voxelise(grid);
    if (!voxels || !ReportTravel(Terrain(grid, *std::move(voxels), surfaces, space, result), surfaces, result)) {
      result.notes.push_back(
          absl::StrCat("the cloud fills more than ", VoxelGrid::kMaxVoxels, " voxels or ", Footing::kMaxSpots,
                       " cells of ground, so where the robot can go was not worked out; set max_range"));
      RefuseTravel(result.notes.back(), result);
    }
  }
  if (options.tracking) {
    ReportTracks(*options.tracking, result);
    options.tracking->tracks = {};
  }
}

}  // namespace facet::navigation
