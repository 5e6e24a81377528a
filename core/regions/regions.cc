#include "core/regions/regions.h"

#include <algorithm>

#include "kernels/math/moments.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr double kMaxPlanarThickness = 0.1;  // Over the width, for regions that no refinement has judged.
constexpr double kMaxPlanarNoise = 3;

struct RegionSums {
  Moments moments;
  Index inputs = 0;

  FACET_HD void operator+=(const RegionSums& other) { moments += other.moments, inputs += other.inputs; }
};

bool LooksPlanar(const Spectrum<double>& variance, double noise) {
  return variance.middle > 1e-8 * variance.largest &&
         variance.smallest <= Max(Square(kMaxPlanarThickness) * variance.middle,
                                  Min(Square(kMaxPlanarNoise * noise), 0.1 * variance.middle));
}

std::vector<GroupPair> FindNeighbouring(Executor& executor, const Graph& graph, Partition regions) {
  const ScratchScope scope(executor);
  const Borders borders = FindBorders(executor, graph, regions);
  return executor.Download(
      Tabulate<GroupPair>(executor, borders.groups.count(), [=] FACET_KERNEL(Index b) { return borders.PairOf(b); }));
}

// The groups in a new order, which may leave some out.
Groups Reorder(Executor& executor, Groups groups, const std::vector<Index>& order,
               const std::vector<RegionSums>& sums) {
  std::vector<Index> host_begin = {0};
  for (const Index g : order) host_begin.push_back(host_begin.back() + static_cast<Index>(sums[g].moments.weight));
  const Groups reordered{executor.Scratch<Index>(host_begin.back()), executor.Upload(host_begin)};
  const auto old_group = executor.Upload(order);
  ForEachInStretches(executor, reordered.begin, reordered.members.size(), [=] FACET_KERNEL(Index r, Index i) {
    reordered.members[i] = groups[old_group[r]][i - reordered.begin[r]];
  });
  return reordered;
}

}  // namespace

Regions DescribeRegions(Executor& executor, const Cloud& cloud, const Graph& graph, const Labelling& labelling,
                        Index min_points, double noise) {
  const Span<std::int32_t> labels = labelling.labels;
  const Index count = labelling.samples.count;
  // The outliers make one more group, to be counted.
  const Groups groups = GroupBy(executor, cloud.size(), count + 1, [=] FACET_KERNEL(Index i) {
    return labels[i] == kOutlier ? count : static_cast<Index>(labels[i] - 1);
  });
  const auto region_sums = SumGroups<RegionSums>(executor, groups, [=] FACET_KERNEL(RegionSums & sum, Index, Index i) {
    sum.moments.Add(cloud.points[i].As<double>());
    sum.inputs += cloud.first_input[i + 1] - cloud.first_input[i];
  });
  std::vector<RegionSums> sums;
  std::vector<Index> valid;
  std::tie(sums, valid) = executor.DownloadAll(region_sums, cloud.first_input.Slice(cloud.size(), 1));
  PointCounts counts{
      .total = cloud.inputs.size(), .outliers = sums[count].inputs, .invalid = cloud.inputs.size() - valid[0]};

  std::vector<Index> order;
  for (Index g = 0; g < count; ++g) {
    if (sums[g].moments.weight >= min_points) order.push_back(g);
  }
  std::ranges::stable_sort(order, std::greater{}, [&](Index g) { return sums[g].inputs; });
  std::vector<Index> numbers(count, kNone);
  std::vector<Region> regions;
  std::vector<Shape> shapes;
  for (const Index g : order) {
    numbers[g] = regions.size();
    const PlaneFit fit = sums[g].moments.Fit();
    shapes.push_back(!labelling.shapes.empty()          ? labelling.shapes[g]
                     : LooksPlanar(fit.variance, noise) ? Shape::kPlane
                                                        : Shape::kCurved);
    const Vec3d centroid = fit.centroid + cloud.origin;
    regions.push_back({.id = numbers[g] + 1,
                       .points = sums[g].inputs,
                       .planar = shapes.back() == Shape::kPlane,
                       .normal = ToArray(fit.normal),
                       .offset = -Dot(fit.normal, centroid),
                       .centroid = ToArray(centroid),
                       .rms = std::sqrt(fit.variance.smallest)});
    counts.in_regions += sums[g].inputs;
  }
  counts.unassigned = counts.total - counts.invalid - counts.outliers - counts.in_regions;
  const auto number_of = executor.Upload(numbers);
  executor.ForEach(cloud.size(), [=] FACET_KERNEL(Index i) {
    if (labels[i] > 0) labels[i] = static_cast<std::int32_t>(number_of[labels[i] - 1] + 1);
  });
  const Partition samples = Renumber(executor, labelling.samples, numbers, order.size(), labelling.samples.of);
  return {.planes = std::move(regions),
          .shapes = std::move(shapes),
          .neighbouring = FindNeighbouring(executor, graph, samples),
          .counts = counts,
          .labelled = {cloud, labels, Reorder(executor, groups, order, sums)},
          .samples = samples};
}

}  // namespace facet::FACET_BACKEND
