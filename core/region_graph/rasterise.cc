#include "core/region_graph/summaries.h"
#include "kernels/executor/atomic.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr Index kAxisSamples = 32;
constexpr float kLeastCell = 1e-15f;
constexpr int kSubcellsPerCell = RasterGrid::kSubcells * RasterGrid::kSubcells;

struct Extent {
  Box2<float> box;
  float squared_radius = 0;

  FACET_HD void operator+=(const Extent& other) {
    box += other.box;
    squared_radius = Max(squared_radius, other.squared_radius);
  }
};

struct FittedGrid {
  RasterGrid grid;
  Extent extent;
  Index points;
};

// What marking a point needs of a grid.
struct Subgrid {
  Vec2f low;
  float scale;  // Subcells in a unit of length.
  int columns, rows;
  Index first_cell;
};

// A byte a subcell, so that marking one is a plain store.
struct alignas(16) Flags {
  std::uint8_t of[kSubcellsPerCell];
};

// Large regions get more points a cell: their outlines are fine enough, and tracing them is the host's main cost.
double CellsFor(Index points) { return Max(Min(points / 2.5, 500 + points / 14.), 2.); }

// Sets the warp, and turns the axes along the region, from a few of its points.
FACET_KERNEL RasterGrid Fitted(RasterGrid grid, float sensor_height, Span<Vec3f> points, Span<Index> members) {
  const Index step = CeilDiv(members.size(), kAxisSamples);
  if (sensor_height >= 0) {
    float squared = 0;
    for (Index i = step / 2; i < members.size(); i += step) {
      squared = Max(squared, SquaredNorm(points[members[i]] - grid.origin));
    }
    // Halfway, in proportion, between the sensor's own view of the plane and no warp: far cells stay of use.
    const float range = std::sqrt(squared + Square(sensor_height));
    grid.warp = range > 1e-15f ? 1 / Max(std::sqrt(sensor_height * range), range / 8) : 0;
  }
  Scatter2<float> scatter;
  const Vec2f first = grid.Warped(points[members[0]]);
  for (Index i = step / 2; i < members.size(); i += step) scatter.Add(grid.Warped(points[members[i]]) - first);
  const Vec2f axis = scatter.LongAxis();
  const Vec3f u = grid.u, v = grid.v;
  grid.u = u * axis.x + v * axis.y;
  grid.v = v * axis.x - u * axis.y;
  return grid;
}

void LayGrid(RasterGrid& grid, const Extent& extent, Index points) {
  const Vec2f size = extent.box.high - extent.box.low;
  const double cells = CellsFor(points), longest = Max(size.x, size.y);
  grid.cell = static_cast<float>(Max(std::sqrt(double{size.x} * size.y / cells), longest / cells));
  if (points < 3 || !(grid.cell > kLeastCell)) return;
  grid.columns = static_cast<Index>(size.x / grid.cell) + 1;
  grid.rows = static_cast<Index>(size.y / grid.cell) + 1;
  grid.low = extent.box.low + (size - Vec2f{float(grid.columns), float(grid.rows)} * grid.cell) * 0.5f;
  grid.farthest = std::sqrt(extent.squared_radius);
}

// Threads that meet here all write the same value, so a GPU needs no atomic, which it lacks for bytes.
FACET_KERNEL void Mark(std::uint8_t& flag) {
#ifdef FACET_GPU
  flag = 1;
#else
  AtomicStore(flag, std::uint8_t{1});
#endif
}

}  // namespace

Rasters RasteriseRegions(Executor& executor, const LabelledCloud& labelled, const std::vector<Region>& regions,
                         const std::optional<Vector3>& viewpoint) {
  const ScratchScope scope(executor);
  const Span<Vec3f> points = labelled.cloud.points;
  const Span<std::int32_t> labels = labelled.labels;
  const Groups members = labelled.regions;
  Rasters rasters;
  std::vector<float> sensor_heights;
  for (const Region& region : regions) {
    const Vec3d normal = ToVec3(region.normal), centroid = ToVec3(region.centroid), u = Perpendicular(normal);
    const Vec3d sensor = ToVec3(viewpoint.value_or(region.centroid));
    const double height = Dot(sensor - centroid, normal);
    rasters.grids.push_back(
        {(sensor - normal * height - labelled.cloud.origin).As<float>(), u.As<float>(), Cross(normal, u).As<float>()});
    sensor_heights.push_back(viewpoint ? static_cast<float>(std::abs(height)) : -1);
  }
  const Span<RasterGrid> rough = executor.Upload(rasters.grids);
  const Span<float> heights = executor.Upload(sensor_heights);
  executor.ForEachHeavy(rough.size(),
                        [=] FACET_KERNEL(Index r) { rough[r] = Fitted(rough[r], heights[r], points, members[r]); });
  const auto places = executor.Scratch<Vec2f>(points.size());
  const Span<Extent> extents = SumGroups<Extent>(executor, members, [=] FACET_KERNEL(Extent & sum, Index r, Index i) {
    const Vec2f p = places[i] = rough[r].Warped(points[i]);
    sum += {{p, p}, Dot(p, p)};
  });

  const auto measured = executor.Scratch<FittedGrid>(rough.size());
  executor.ForEach(rough.size(), [=] FACET_KERNEL(Index r) {
    measured[r] = {rough[r], extents[r], members[r].size()};
  });

  Index cell_count = 0;
  rasters.grids.clear();
  std::vector<Subgrid> host_grids;
  for (auto& [grid, extent, count] : executor.Download(measured)) {
    LayGrid(grid, extent, count);
    grid.first_cell = cell_count;
    cell_count += grid.columns * grid.rows;
    rasters.grids.push_back(grid);
    rasters.points.push_back(count);
    host_grids.push_back({grid.low, RasterGrid::kSubcells / Max(grid.cell, kLeastCell), int(grid.columns),
                          int(grid.rows), grid.first_cell});
  }

  const Span<Subgrid> grids = executor.Upload(host_grids);
  const Span<Flags> flags = Fill(executor, executor.Scratch<Flags>(cell_count), {});
  executor.ForEach(points.size(), [=] FACET_KERNEL(Index i) {
    if (labels[i] <= 0 || grids[labels[i] - 1].columns == 0) return;
    constexpr int kSub = RasterGrid::kSubcells;
    const Subgrid grid = grids[labels[i] - 1];
    const Vec2f place = (places[i] - grid.low) * grid.scale;
    const Index x = Clamp(static_cast<int>(place.x), 0, grid.columns * kSub - 1);
    const Index y = Clamp(static_cast<int>(place.y), 0, grid.rows * kSub - 1);
    Mark(flags[grid.first_cell + y / kSub * grid.columns + x / kSub].of[y % kSub * kSub + x % kSub]);
  });
  const auto cells = executor.Scratch<std::uint16_t>(cell_count);
  executor.ForEach(cell_count, [=] FACET_KERNEL(Index c) {
    std::uint16_t mask = 0;
    for (int bit = 0; bit < kSubcellsPerCell; ++bit) mask |= flags[c].of[bit] << bit;
    cells[c] = mask;
  });
  rasters.cells = executor.Download(cells);
  return rasters;
}

}  // namespace facet::FACET_BACKEND
