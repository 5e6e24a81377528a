#include "core/navigation/navigation.h"

namespace facet::FACET_BACKEND {
namespace {

// The occupied voxels of a grid, in order of key, unless there are too many. Points beyond the grid are left out.
std::optional<std::vector<Voxel>> Voxelise(Executor& executor, const LabelledCloud& labelled, VoxelGrid grid) {
  const ScratchScope scope(executor);
  const Span<Vec3f> points = labelled.cloud.points;
  const Span<std::int32_t> labels = labelled.labels;
  const Index count = points.size();
  const auto keys = executor.Scratch<std::uint64_t>(count);
  const auto order = executor.Scratch<Index>(count);
  executor.ForEach(count, [=] FACET_KERNEL(Index i) {
    keys[i] = grid.Key(grid.Place(points[i]), labels[i]);
    order[i] = i;
  });
  executor.SortByKey(keys, order);
  const auto begin =
      Select(executor, count + 1, [=] FACET_KERNEL(Index i) { return i == 0 || i == count || keys[i] != keys[i - 1]; });
  if (begin.size() > VoxelGrid::kMaxVoxels) return std::nullopt;
  std::vector<Voxel> voxels =
      executor.Download(SumGroups<Voxel>(executor, {order, begin}, [=] FACET_KERNEL(Voxel & sum, Index v, Index i) {
        const Vec3f place = grid.Place(points[i]);
        sum += {keys[begin[v]], place, place.z, place.z, 1};
      }));
  if (!voxels.empty() && voxels.back().key == VoxelGrid::kOutside) voxels.pop_back();
  return voxels;
}

}  // namespace

std::optional<Travel> Navigate(Executor& executor, const LabelledCloud& labelled, const RegionGraph& graph,
                               const std::optional<Vector3>& viewpoint, const NavigationOptions& options) {
  if (!options.robot && !options.route) return std::nullopt;
  const Robot robot = options.robot.value_or(Robot::Wheeled());
  if (!graph.doubt_about_up.empty()) return RefuseTravel(graph, robot, options.route, graph.doubt_about_up);
  const VoxelGrid grid = Terrain::GridFor(graph, robot, options.route);
  std::optional<std::vector<Voxel>> voxels = Voxelise(executor, labelled, grid);
  if (!voxels) return RefuseAsTooLarge(graph, robot, options.route);
  return FindTravel(graph, Terrain(grid, *std::move(voxels), graph, robot), viewpoint, options.route);
}

}  // namespace facet::FACET_BACKEND
