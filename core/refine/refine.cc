#include "core/refine/refine.h"

#include "core/refine/label_points.h"
#include "core/refine/merge.h"
#include "core/refine/patches.h"
#include "core/refine/relabel.h"
#include "core/refine/surfaces.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr int kPasses = 2;

// The executor makes the first trial of every seam, which is most of the work. Few merges follow from each.
Merged MergeFacets(Executor& executor, const Scene& scene, Partition facets, bool bridge, Index min_points) {
  const ScratchScope scope(executor);
  const auto candidates = executor.Scratch<Candidate>(facets.count);
  const Span<Part> parts = SumParts(executor, scene, MembersOf(executor, facets));
  executor.ForEachHeavy(parts.size(), [=] FACET_KERNEL(Index p) { candidates[p] = CandidateOf(parts[p]); });
  const Span<Contact<Seam>> seams = FindSeams(executor, scene, facets);
  const auto trials = executor.Scratch<Contact<Trial>>(seams.size());
  executor.ForEachHeavy(seams.size(), [=] FACET_KERNEL(Index i) {
    const auto& [a, b, seam] = seams[i];
    trials[i] = {a, b, {.seam = seam, .misfit = Misfit(candidates[a], candidates[b], seam), .stale = false}};
  });
  auto [host_candidates, host_trials] = executor.DownloadAll(candidates, trials);
  if (bridge) AddBridges(host_candidates, host_trials);
  return MergeCoplanar(std::move(host_candidates), std::move(host_trials), min_points);
}

}  // namespace

Labelling Refine(Executor& executor, const Cloud& cloud, const Samples& samples, const Graph& graph,
                 Span<Tensor> tensors, Partition clusters, Span<std::int32_t> verdicts, const Options& options) {
  const ScratchScope scope(executor);
  const Scene scene{samples, graph, executor.Scratch<Vec3f>(samples.size())};
  const Tangents tangents = FindTangents(executor, scene, tensors, clusters);
  Partition facets = GatherPatches(executor, scene, tangents, executor.Allocate<Index>(samples.size()));
  for (int pass = 0; pass < kPasses; ++pass) {
    const Merged merged = MergeFacets(executor, scene, facets, /*bridge=*/pass > 0, options.min_region_points);
    facets = Renumber(executor, facets, merged.numbers, merged.planes.size(), facets.of);
    const Span<Plane> planes = executor.Upload(merged.planes);
    DropRedundant(executor, cloud, scene, planes, facets);
    Relabel(executor, scene, planes, facets);
  }

  const Groups members = MembersOf(executor, facets);
  const Span<Part> sums = SumParts(executor, scene, members);
  const Span<QuadricSums> quadric_sums = SumQuadrics(executor, cloud, scene, members, sums);
  const auto planes = Tabulate<Plane>(executor, sums.size(),
                                      [=] FACET_KERNEL(Index f) { return PlaneOf(sums[f], sums[f].moments.Fit()); });
  const Partition with_the_rest{
      Tabulate<Index>(executor, samples.size(), [=] FACET_KERNEL(Index s) { return Min(facets.of[s], facets.count); }),
      facets.count + 1};
  const auto [parts, quadrics, seams] =
      executor.DownloadAll(sums, quadric_sums, FindSeams(executor, scene, with_the_rest));
  const Surfaces surfaces = JoinSmoothly(parts, quadrics, seams);
  const bool rescue = options.outliers == OutlierMode::kScene && !options.beta;
  return {LabelPoints(executor, cloud, scene, facets, planes, surfaces.numbers, verdicts, rescue),
          Renumber(executor, facets, surfaces.numbers, surfaces.planar.size(), facets.of), surfaces.planar};
}

}  // namespace facet::FACET_BACKEND
