#include "core/region_graph/summaries.h"

namespace facet::FACET_BACKEND {

std::optional<std::vector<navigation::Voxel>> Voxelise(Executor& executor, const LabelledCloud& labelled,
                                                       navigation::VoxelGrid grid) {
  using navigation::Voxel;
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
  if (begin.size() > navigation::VoxelGrid::kMaxVoxels) return std::nullopt;
  std::vector<Voxel> voxels =
      executor.Download(SumGroups<Voxel>(executor, {order, begin}, [=] FACET_KERNEL(Voxel & sum, Index v, Index i) {
        const Vec3f place = grid.Place(points[i]);
        sum += {keys[begin[v]], place, place.z, place.z, 1};
      }));
  if (!voxels.empty() && voxels.back().key == navigation::VoxelGrid::kOutside) voxels.pop_back();
  return voxels;
}

}  // namespace facet::FACET_BACKEND
