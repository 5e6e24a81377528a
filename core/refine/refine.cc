#include "core/refine/refine.h"

#include "core/refine/label_points.h"
#include "core/refine/merge.h"
#include "core/refine/patches.h"
#include "core/refine/relabel.h"
#include "core/refine/surfaces.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr int kPasses = 2;

}  // namespace

Labelling Refine(Executor& executor, const Cloud& cloud, const Samples& samples, const Graph& graph,
                 Span<Tensor> tensors, Partition clusters, Span<std::int32_t> verdicts, const Options& options) {
  const ScratchScope scope(executor);
  const Scene scene{samples, graph, executor.Scratch<Vec3f>(samples.size())};
  const Tangents tangents = FindTangents(executor, scene, tensors, clusters);
  Partition facets = GatherPatches(executor, scene, tangents, executor.Allocate<Index>(samples.size()));
  for (int pass = 0; pass < kPasses; ++pass) {
    const std::vector<Part> parts = SumParts(executor, scene, facets);
    std::vector<Contact<Seam>> seams = FindSeams(executor, scene, facets);
    if (pass > 0) AddBridges(parts, seams);
    const Merged merged = MergeCoplanar(parts, std::move(seams), options.min_region_points);
    facets = Renumber(executor, facets, merged.numbers, merged.parts.size(), facets.of);
    const std::vector<Plane> planes = PlanesOf(merged.parts);
    DropRedundant(executor, cloud, scene, planes, facets);
    Relabel(executor, scene, planes, facets);
  }

  const std::vector<Part> parts = SumParts(executor, scene, facets);
  const Partition with_the_rest{
      Tabulate<Index>(executor, samples.size(), [=] FACET_KERNEL(Index s) { return Min(facets.of[s], facets.count); }),
      facets.count + 1};
  const Surfaces surfaces = JoinSmoothly(parts, SumQuadrics(executor, cloud, scene, facets, parts),
                                         FindSeams(executor, scene, with_the_rest));
  const bool rescue = options.outliers == OutlierMode::kScene && !options.beta;
  return {LabelPoints(executor, cloud, scene, facets, PlanesOf(parts), surfaces.numbers, verdicts, rescue),
          Renumber(executor, facets, surfaces.numbers, surfaces.planar.size(), facets.of), surfaces.planar};
}

}  // namespace facet::FACET_BACKEND
