#include "core/refine/refine.h"

#include "core/refine/candidates.h"
#include "core/refine/merge.h"
#include "core/refine/patches.h"
#include "core/refine/relabel.h"
#include "kernels/scalar_math.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr float kRedundantShare = 0.7f;
constexpr int kRounds1 = 2;
constexpr int kRounds2 = 2;
constexpr int kPasses = 2;
constexpr float kPointLimit = 4.f;
constexpr float kPointVote = 0.2f;
constexpr float kRescueLimit = 3.f;

}  // namespace

Labelling Refine(Executor& executor, const Cloud& cloud, const Scene& scene, Partition clusters,
                 Span<std::int32_t> verdicts, const Options& options) {
  const bool rescue = options.outliers == OutlierMode::kScene && !options.beta;
  const Index min_points = options.min_region_points;
  const ScratchScope scope(executor);
  const Samples samples = scene.samples;
  Partition regions = SplitIntoPatches(executor, scene, clusters, executor.Allocate<Index>(samples.size()));
  std::vector<Plane> planes;
  for (int pass = 0; pass < kPasses; ++pass) {
    const Merged merged =
        MergeCoplanar(SumParts(executor, scene, regions), FindSeams(executor, scene, regions), min_points);
    regions = Renumber(executor, regions, merged.numbers, merged.parts.size(), regions.of);
    planes = PlanesOf(merged.parts);
    const auto explained = PointsExplainedElsewhere(executor, scene, planes, regions);
    std::vector<Index> numbers(regions.count);
    for (Index r = 0; r < regions.count; ++r)
      numbers[r] = explained[r] > kRedundantShare * planes[r].points ? kNone : r;
    Renumber(executor, regions, numbers, regions.count, regions.of);
    Relabel(executor, scene, planes, pass == 0 ? kRounds1 : kRounds2, regions);
  }
  const auto device_planes = executor.Upload(PlanesOf(SumParts(executor, scene, regions)));
  const auto labels = executor.Allocate<std::int32_t>(cloud.size());
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    const bool outlier = verdicts[s] == kOutlier;
    Index mask = scene.graph.linked[s];
    if (outlier && rescue)
      for (int k = 0; k < kNearest; ++k) mask |= Index{scene.graph.neighbours[s].of[k] != kNone} << k;
    Index near[17];
    float bias[17];
    int found = 0;
    ForEachRegionNear(scene.graph, regions.of, s, mask, [&](Index region, int votes) {
      near[found] = region;
      bias[found++] = 2 * static_cast<float>(Log(device_planes[region].roughness)) - kPointVote * votes;
    });
    const float noise = samples.lengths[s].noise;
    for (Index i = samples.first_point[s]; i < samples.first_point[s + 1]; ++i) {
      float least = kHuge;
      std::int32_t label = verdicts[s];
      for (int c = 0; c < found; ++c) {
        const Plane& plane = device_planes[near[c]];
        const float misfit = Square(plane.Distance(cloud.points[i]) / (noise * plane.roughness));
        if (misfit * Square(Min(plane.roughness, 1.f)) > Square(outlier ? kRescueLimit : kPointLimit)) continue;
        if (misfit + bias[c] < least) least = misfit + bias[c], label = near[c] + 1;
      }
      labels[i] = label;
    }
  });
  return {labels, regions, std::vector<bool>(regions.count, true)};
}

}  // namespace facet::FACET_BACKEND
