#include "core/navigation/terrain.h"

#include <algorithm>

#include "core/region_graph/kinds.h"
#include "kernels/math/scalar_math.h"

namespace facet {
namespace {

constexpr Index kMinClump = 4, kSureClump = 12;
constexpr double kClumpReach = 0.06, kLoneReach = 0.15;
constexpr double kDenseWall = 200;  // Points a square metre, so that 14 lie within kLoneReach.
constexpr double kMaxNoise = 0.03;
constexpr double kHoleDepth = 1;  // Points further down are another storey's.

}  // namespace

VoxelGrid Terrain::GridFor(const RegionGraph& graph, const Robot& robot, const std::optional<RouteRequest>& route) {
  const Space& space = graph.space;
  const auto ground = std::ranges::find_if(graph.regions, facet::IsGround, &Region::kind);
  Vec3d centre = ground != graph.regions.end() ? ToVec3(ground->centroid) : space.origin;
  if (route) {
    // Moved by whole hundreds of metres only, so that the same cloud has the same cells wherever routes start.
    const Vec3d away = (ToVec3(route->start) - centre) * (space.metres / 100);
    if (Norm(away) > 1)
      centre += Vec3d{std::trunc(away.x), std::trunc(away.y), std::trunc(away.z)} * (100 / space.metres);
  }
  const Vec3d x = Perpendicular(space.up);
  return {(centre - space.origin).As<float>(), (x * space.metres).As<float>(),
          (Cross(space.up, x) * space.metres).As<float>(), (space.up * space.metres).As<float>(),
          static_cast<float>(Clamp(robot.width / 12, 0.04, 0.1))};
}

Terrain::Terrain(const VoxelGrid& grid, std::vector<Voxel> voxels, const RegionGraph& graph, const Robot& robot)
    : surfaces_(graph.surfaces),
      space_(graph.space),
      robot_(robot),
      centre_(grid.centre.As<double>() * space_.metres),
      x_(Normalized(grid.x.As<double>())),
      y_(Normalized(grid.y.As<double>())),
      cell_(grid.cell),
      regions_(surfaces_.size() + 1),
      voxels_(std::move(voxels)) {
  for (const Region& region : graph.regions) {
    const OutlinedPlane& surface = surfaces_[region.id - 1];
    const Vec3d normal = FromSpace(surface.normal);
    Ground& ground = regions_[region.id];
    ground.rms = surface.planar ? surface.rms : 0;
    ground.ground = surface.planar && normal.z >= CosDegrees(Max(robot_.max_slope, 50.));
    ground.area = region.area * Square(space_.metres);
    ground.dense_wall = region.kind == RegionKind::kWall && surface.points > kDenseWall * ground.area;
    if (!ground.ground) continue;
    ground.stepped = region.step_height > 0;
    // No fit is exactly level, so a degree is always allowed.
    ground.bears = ground.stepped ? region.step_height * space_.metres <= robot_.max_step
                                  : normal.z >= CosDegrees(Max(robot_.max_slope, 1.));
    ground.point = FromSpace(surface.centroid - centre_);
    ground.gradient = Vec2d{normal.x, normal.y} * (-1 / normal.z);
  }
  JoinSlabs();
  IndexColumns();
  DropStrays();
}

// Ground that straddles two slabs becomes one voxel.
void Terrain::JoinSlabs() {
  std::size_t count = 0;
  for (const Voxel& voxel : voxels_) {
    Voxel* below = nullptr;
    for (std::size_t v = count; v > 0 && count - v < 4 && voxels_[v - 1].column() == voxel.column(); --v) {
      if (voxels_[v - 1].label() == voxel.label() && IsGround(voxel.label())) below = &voxels_[v - 1];
    }
    if (below != nullptr) {
      *below += voxel;
    } else {
      voxels_[count++] = voxel;
    }
  }
  voxels_.resize(count);
}

void Terrain::IndexColumns() {
  columns_.reserve(voxels_.size() / 2);
  for (Index v = 0, first = 0; v < voxels_.size(); ++v) {
    if (v + 1 < voxels_.size() && voxels_[v + 1].column() == voxels_[v].column()) continue;
    columns_.emplace(voxels_[v].column(), std::pair(first, v + 1 - first));
    first = v + 1;
  }
}

// How many points with a voxel's label, its own included, lie around it. Stops counting at `enough`.
Index Terrain::Company(const Voxel& voxel, double reach, Index enough) const {
  if (voxel.points >= enough) return voxel.points;
  Index points = 0;
  ForColumnsNear(Centre(voxel.column(), 0), Max(reach, 1.5 * cell_), [&](Index column) {
    if (points >= enough) return;
    for (const Voxel& other : Column(column)) {
      const bool near = other.low <= voxel.high + reach && other.high >= voxel.low - reach;
      if (near && other.label() == voxel.label()) points += other.points;
    }
  });
  return points;
}

// Strays are thickest just in front of a sensor, where a few fall together by chance, so a clump must stand out.
bool Terrain::InClump(const Voxel& voxel) const {
  const Index close = Company(voxel, kClumpReach, kSureClump);
  if (close < kMinClump || close >= kSureClump) return close >= kSureClump;
  return close >= kMinClump + (Company(voxel, 3 * kClumpReach, kNone) - close) / 6;
}

// A clump of outliers may be a small real thing, but a lone one is not; nor is a lone point that only happens to lie
// in the plane of a densely seen wall. Their voxels are emptied, and so block nothing.
void Terrain::DropStrays() {
  std::vector<Voxel*> strays;
  for (Voxel& voxel : voxels_) {
    const bool outlier = voxel.label() == kOutlier;
    if (outlier ? !InClump(voxel) : regions_[voxel.label()].dense_wall && Company(voxel, kLoneReach, 2) < 2) {
      strays.push_back(&voxel);
    }
  }
  for (Voxel* stray : strays) *stray = {stray->key};
}

std::span<const Voxel> Terrain::Column(Index column) const {
  const auto found = columns_.find(column);
  if (found == columns_.end()) return {};
  return std::span(voxels_).subspan(found->second.first, found->second.second);
}

Vec3d Terrain::In(const Vector3& point) const { return FromSpace(space_.In(point) - centre_); }

Vec3d Terrain::Centre(Index column, double height) const {
  const Index row = column / kRow;
  return {(column % kRow + 0.5 - kRow / 2.) * cell_, (row + 0.5 - kRow / 2.) * cell_, height};
}

double Terrain::Climb(std::int32_t label, int axis) const {
  const Ground& ground = regions_[label];
  return ground.stepped ? 0 : (axis == 0 ? ground.gradient.x : ground.gradient.y) * cell_;
}

double Terrain::PlaneHeight(std::int32_t label, Vec3d place) const {
  const Ground& ground = regions_[label];
  return ground.point.z + Dot(ground.gradient, Vec2d{place.x - ground.point.x, place.y - ground.point.y});
}

double Terrain::Height(const Voxel& voxel) const {
  const Ground& ground = regions_[voxel.label()];
  const Vec3d mean = voxel.sum.As<double>() * (1. / voxel.points);
  // A mean would halve a step that runs through the column.
  const double thickness = ground.stepped ? 0.05 : Max(0.05, 7 * ground.rms) + 1.5 * cell_ * Norm(ground.gradient);
  if (voxel.high - voxel.low > thickness) return voxel.high;
  if (ground.stepped) return mean.z;
  const double residual = mean.z - PlaneHeight(voxel.label(), mean), noise = Min(2 * ground.rms, kMaxNoise / 2);
  return PlaneHeight(voxel.label(), Centre(voxel.column(), 0)) + residual - Clamp(residual, -noise, noise);
}

bool Terrain::OutlineCovers(std::int32_t label, Vec3d place) const {
  const OutlinedPlane& surface = surfaces_[label - 1];
  const Vec3d point = ToSpace(place);
  return surface.Covers(surface.Flat(point - space_.up * surface.Above(point, space_.up)));
}

bool Terrain::Blocked(std::span<const Voxel> column, double height, double top_of_step) const {
  return std::ranges::any_of(column, [&](const Voxel& voxel) {
    if (voxel.low >= height + robot_.height || voxel.high <= top_of_step) return false;
    if (Bears(voxel.label())) return Height(voxel) > top_of_step;
    const double rms = voxel.label() > 0 ? regions_[voxel.label()].rms : 0;
    return voxel.high > top_of_step + Clamp(2.5 * rms, 0.005, kMaxNoise);
  });
}

bool Terrain::ShowsHole(Index column, double height, Vec3d across) const {
  const double bottom_of_step = height - robot_.max_step - kMaxNoise;
  return std::ranges::any_of(Column(column), [&](const Voxel& voxel) {
    if (voxel.label() == kOutlier || voxel.low >= bottom_of_step || voxel.high < height - kHoleDepth) return false;
    if (!IsGround(voxel.label())) return voxel.high > height - robot_.max_step - 0.1;
    // Ground that runs on to both sides, as a floor does under a table, is no bottom of a hole.
    return !OutlineCovers(voxel.label(), Centre(column, height) + across) ||
           !OutlineCovers(voxel.label(), Centre(column, height) - across);
  });
}

}  // namespace facet
