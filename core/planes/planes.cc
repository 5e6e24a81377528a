#include "core/planes/planes.h"

#include "core/planes/bodies.h"
#include "core/planes/extend.h"
#include "core/planes/label_points.h"
#include "core/planes/merge.h"
#include "core/planes/patches.h"
#include "core/planes/relabel.h"
#include "core/planes/surfaces.h"
#include "core/planes/visibility.h"

namespace facet::FACET_BACKEND {
namespace {

// The executor makes the first trial of every boundary, which is most of the work. Few merges follow from each.
Merged Merge(Executor& executor, const Scene& scene, Partition partition, double price) {
  const ScratchScope scope(executor);
  const Span<Facet> facets = FitFacets(executor, scene, MembersOf(executor, partition));
  const Span<Contact<Boundary>> boundaries = FindBoundaries(executor, scene, partition);
  const auto trials = executor.Scratch<Contact<MergeTrial>>(boundaries.size());
  executor.ForEachHeavy(trials.size(), [=] FACET_KERNEL(Index i) {
    const auto& [a, b, boundary] = boundaries[i];
    trials[i] = {a, b, {.boundary = boundary.points, .rise = RiseOnMerging(facets[a], facets[b]), .stale = false}};
  });
  auto [host_facets, host_trials] = executor.DownloadAll(facets, trials);
  return MergeFacets(std::move(host_facets), std::move(host_trials), price);
}

// The facets that can be surfaces, with the rest of the samples in none.
std::vector<Facet> KeepSurfaces(Executor& executor, Merged merged, const NoiseModel& noise, Index min_points,
                                Partition& partition) {
  const std::vector<bool> possible = MayBeSurfaces(merged.facets, noise, min_points);
  std::vector<Facet> kept;
  std::vector<Index> numbers(possible.size(), kNone);
  for (Index f = 0; f < possible.size(); ++f) {
    if (!possible[f]) continue;
    numbers[f] = kept.size();
    kept.push_back(merged.facets[f]);
  }
  for (Index& number : merged.numbers) number = numbers[number];
  partition = Renumber(executor, partition, merged.numbers, kept.size(), partition.of);
  return kept;
}

// Over about a thousand of the points labelled with each facet. The rest of its cells' points may be round a corner.
Span<QuadricSums> SumQuadrics(Executor& executor, const Cloud& cloud, const Scene& scene, Groups groups,
                              Span<Facet> facets, Span<std::int32_t> labels) {
  constexpr Index kPointsUsed = 1024;
  const auto axes =
      Tabulate<FacetAxes>(executor, facets.size(), [=] FACET_KERNEL(Index f) { return FacetAxes(facets[f]); });
  const Span<Index> first_point = scene.samples.first_point;
  return SumGroups<QuadricSums>(executor, groups, [=] FACET_KERNEL(QuadricSums & sums, Index f, Index s) {
    const Index step = static_cast<Index>(facets[f].sums.points) / kPointsUsed + 1;
    for (Index i = CeilDiv(first_point[s], step) * step; i < first_point[s + 1]; i += step) {
      const Vec3f offset = cloud.points[i] - axes[f].centre;
      const float height = Dot(axes[f].height, offset);
      if (labels[i] == static_cast<std::int32_t>(f + 1) && std::abs(height) < 3)
        sums.Add(Dot(axes[f].u, offset), Dot(axes[f].v, offset), height);
    }
  });
}

}  // namespace

Labelling FindPlanes(Executor& executor, const Cloud& cloud, const Samples& samples, const Graph& graph,
                     const NoiseModel& noise, Span<Tensor> tensors, Partition clusters, Span<std::int32_t> verdicts,
                     const Options& options) {
  const ScratchScope scope(executor);
  const float price = FacetPrice(noise);
  const bool rescue = options.outliers == OutlierMode::kScene && !options.beta;
  const Scene scene = NewScene(executor, samples, graph, noise.rays, tensors, verdicts, rescue);
  const Tangents tangents = FindTangents(executor, scene, clusters);
  Partition facets = GatherPatches(executor, scene, tangents, executor.Scratch<Index>(samples.size()));
  Span<Index> extended;
  for (const bool last : {false, true}) {
    const std::vector<Facet> kept =
        KeepSurfaces(executor, Merge(executor, scene, facets, price), noise, options.min_region_points, facets);
    std::vector<Plane> host_planes(kept.size());
    std::ranges::transform(kept, host_planes.begin(), &Facet::plane);
    const Span<Plane> planes = executor.Upload(host_planes);
    // Only after the last merge, which would follow an extended plane into others that happen to lie in it.
    if (last) extended = ExtendPlanes(executor, scene, kept, planes, facets);
    Dissolve(executor, cloud, scene, planes, extended, facets, price);
    Relabel(executor, scene, planes, extended, facets);
  }

  const Groups members = MembersOf(executor, facets);
  const Span<Facet> fitted = FitFacets(executor, scene, members);
  const auto planes = Tabulate<Plane>(executor, fitted.size(), [=] FACET_KERNEL(Index f) { return fitted[f].plane(); });
  // Until the facets are joined, the bodies are numbered after them.
  const Bodies bodies = GatherBodies(executor, scene, facets, verdicts, options.min_region_points, noise.camera);
  const Partition parts{executor.Allocate<Index>(samples.size()), facets.count + bodies.samples.count};
  const auto otherwise = Tabulate<std::int32_t>(executor, samples.size(), [=] FACET_KERNEL(Index s) {
    const Index body = bodies.samples.of[s] == kNone ? kNone : facets.count + bodies.samples.of[s];
    parts.of[s] = facets.of[s] == kNone ? body : facets.of[s];
    return body == kNone ? verdicts[s] : static_cast<std::int32_t>(body + 1);
  });
  const Span<std::int32_t> labels = LabelPoints(executor, cloud, scene, facets, planes, otherwise, rescue);

  const Span<QuadricSums> quadric_sums = SumQuadrics(executor, cloud, scene, members, fitted, labels);
  // What a facet gained from afar does not make it a neighbour of the facets there.
  const auto attached = Tabulate<Index>(executor, samples.size(), [=] FACET_KERNEL(Index s) {
    return facets.of[s] == extended[s] ? kNone : facets.of[s];
  });
  const auto [host_facets, quadrics, body_shapes, boundaries] = executor.DownloadAll(
      fitted, quadric_sums, bodies.shapes, FindBoundaries(executor, scene, {attached, facets.count}));
  Surfaces surfaces = JoinFacets(host_facets, quadrics, boundaries, noise);
  for (const Shape shape : body_shapes) {
    surfaces.numbers.push_back(surfaces.shapes.size());
    surfaces.shapes.push_back(shape);
  }
  const auto surface_of = executor.Upload(surfaces.numbers);
  executor.ForEach(labels.size(), [=] FACET_KERNEL(Index i) {
    if (labels[i] > 0) labels[i] = static_cast<std::int32_t>(surface_of[labels[i] - 1] + 1);
  });
  const Index count = surfaces.shapes.size();
  return {labels, Renumber(executor, parts, surfaces.numbers, count, parts.of), std::move(surfaces.shapes)};
}

}  // namespace facet::FACET_BACKEND
