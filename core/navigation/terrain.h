#pragma once

#include "absl/container/flat_hash_map.h"
#include "core/navigation/voxel.h"
#include "core/region_graph/graph.h"

namespace facet {

// What the points say of each column of a grid, to one robot. Everything is in the grid's coordinates.
class Terrain {
 public:
  static constexpr Index kRow = VoxelGrid::kColumns;  // From a column to the next along y.

  // A grid centred where the robot is likeliest to be.
  static VoxelGrid GridFor(const RegionGraph& graph, const Robot& robot, const std::optional<RouteRequest>& route);

  Terrain(const VoxelGrid& grid, std::vector<Voxel> voxels, const RegionGraph& graph, const Robot& robot);

  const Robot& robot() const { return robot_; }
  double cell() const { return cell_; }
  const std::vector<Voxel>& voxels() const { return voxels_; }
  std::span<const Voxel> Column(Index column) const;

  Vec3d In(const Vector3& point) const;
  Vector3 Out(Vec3d place) const { return space_.Out(ToSpace(place)); }
  Vec3d Centre(Index column, double height) const;
  // Calls visit(column) for those whose centres are within a radius of a place.
  template <class Visit>
  void ForColumnsNear(Vec3d place, double radius, Visit visit) const {
    const double x = place.x / cell_ + kRow / 2., y = place.y / cell_ + kRow / 2., reach = radius / cell_;
    if (!(Min(x, y) > 300 && Max(x, y) < kRow - 300)) return;
    for (auto row = static_cast<Index>(y - reach); row <= y + reach; ++row) {
      for (auto column = static_cast<Index>(x - reach); column <= x + reach; ++column) {
        if (Square(column + 0.5 - x) + Square(row + 0.5 - y) <= Square(reach)) visit(row * kRow + column);
      }
    }
  }

  bool IsGround(std::int32_t label) const { return label > 0 && regions_[label].ground; }
  // Whether it is ground whose slope or own steps the robot can manage.
  bool Bears(std::int32_t label) const { return label > 0 && regions_[label].bears; }
  double Area(std::int32_t label) const { return regions_[label].area; }
  // The climb in one cell along x or y that belongs to a ground's slope, and so is no step.
  double Climb(std::int32_t label, int axis) const;
  double PlaneHeight(std::int32_t label, Vec3d place) const;
  // The height of a ground voxel at its column's centre, from its points.
  double Height(const Voxel& voxel) const;
  bool OutlineCovers(std::int32_t label, Vec3d place) const;

  // Whether anything in a column reaches above `top_of_step` and below the top of a robot that stands at `height`.
  bool Blocked(std::span<const Voxel> column, double height, double top_of_step) const;
  // Whether a column shows that there is a hole in ground at this height, rather than a gap between its points.
  // `across` leads from any column of the gap to beyond its end.
  bool ShowsHole(Index column, double height, Vec3d across) const;

 private:
  struct Ground {
    bool ground = false, bears = false, stepped = false, dense_wall = false;
    Vec3d point;
    Vec2d gradient;
    double rms = 0, area = 0;
  };

  Vec3d ToSpace(Vec3d place) const { return centre_ + x_ * place.x + y_ * place.y + space_.up * place.z; }
  Vec3d FromSpace(Vec3d direction) const { return {Dot(direction, x_), Dot(direction, y_), Dot(direction, space_.up)}; }
  void JoinSlabs();
  void IndexColumns();
  Index Company(const Voxel& voxel, double reach, Index enough) const;
  bool InClump(const Voxel& voxel) const;
  void DropStrays();

  const std::vector<OutlinedPlane>& surfaces_;
  Space space_;
  Robot robot_;
  Vec3d centre_, x_, y_;
  double cell_;
  std::vector<Ground> regions_;  // By label.
  std::vector<Voxel> voxels_;
  absl::flat_hash_map<Index, std::pair<Index, Index>> columns_;  // The first voxel of each, and how many it has.
};

}  // namespace facet
