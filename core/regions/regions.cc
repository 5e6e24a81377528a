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

Labelling SpreadToPoints(Executor& executor, const Cloud& cloud, const Samples& samples, Partition groups,
                         Span<std::int32_t> verdicts) {
  const auto labels = executor.Allocate<std::int32_t>(cloud.size());
  ForEachInStretches(executor, samples.first_point, cloud.size(), [=] FACET_KERNEL(Index s, Index i) {
    labels[i] = groups.of[s] == kNone ? verdicts[s] : static_cast<std::int32_t>(groups.of[s] + 1);
  });
  return {.labels = labels, .samples = groups};
}

LabelledCloud DescribeRegions(Executor& executor, const Cloud& cloud, const Graph& graph, Index min_points,
                              Labelling& labelling, Result& result) {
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
  result.points = {.total = cloud.inputs.size(), .invalid = cloud.inputs.size() - valid[0]};

  std::vector<Index> order;
  for (Index g = 0; g < count; ++g) {
    if (sums[g].moments.weight >= min_points) order.push_back(g);
  }
  std::ranges::stable_sort(order, std::greater{}, [&](Index g) { return sums[g].inputs; });
  std::vector<Index> numbers(count, kNone);
  const double noise = InUnit(result.parameters.options.noise, result.parameters.options);
  for (const Index g : order) {
    numbers[g] = result.regions.size();
    const PlaneFit fit = sums[g].moments.Fit();
    const Vec3d centroid = fit.centroid + cloud.origin;
    result.regions.push_back(
        {.id = numbers[g] + 1,
         .points = sums[g].inputs,
         .planar = labelling.planar.empty() ? LooksPlanar(fit.variance, noise) : labelling.planar[g],
         .normal = ToArray(fit.normal),
         .offset = -Dot(fit.normal, centroid),
         .centroid = ToArray(centroid),
         .rms = std::sqrt(fit.variance.smallest)});
    result.points.in_regions += sums[g].inputs;
  }
  result.points.outliers = sums[count].inputs;
  result.points.unassigned =
      result.points.total - result.points.invalid - result.points.outliers - result.points.in_regions;

  const auto number_of = executor.Upload(numbers);
  executor.ForEach(cloud.size(), [=] FACET_KERNEL(Index i) {
    if (labels[i] > 0) labels[i] = static_cast<std::int32_t>(number_of[labels[i] - 1] + 1);
  });
  labelling.samples = Renumber(executor, labelling.samples, numbers, order.size(), labelling.samples.of);
  {
    const ScratchScope scope(executor);
    const Borders borders = FindBorders(executor, graph, labelling.samples);
    const auto pairs =
        Tabulate<GroupPair>(executor, borders.groups.count(), [=] FACET_KERNEL(Index b) { return borders.PairOf(b); });
    for (const GroupPair pair : executor.Download(pairs)) {
      result.edges.push_back({.a = pair.a + 1, .b = pair.b + 1});
    }
  }
  return {cloud, labels, Reorder(executor, groups, order, sums)};
}

}  // namespace facet::FACET_BACKEND
