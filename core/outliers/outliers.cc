#include "core/outliers/outliers.h"

#include "core/outliers/ranking.h"
#include "kernels/executor/algorithms.h"
#include "kernels/math/moments.h"
#include "kernels/math/scalar_math.h"

namespace facet::FACET_BACKEND {
namespace {

// A crowded cell counts as this many points, so that density alone does not make a clump strong.
constexpr Index kMaxPointsCounted = 32;
constexpr int kDashNeighbours = 4;
constexpr float kDashReach = 6.f;       // Over beta.
constexpr float kMaxDashWidth = 0.12f;  // Over the length.

Outliers JudgeComponents(Executor& executor, const Cloud& cloud, const BetaGraph& graph, const Options& options,
                         const Outputs& outputs) {
  const ScratchScope scope(executor);
  const Index nodes = graph.degree.size();
  const auto verdicts = executor.Allocate<std::int32_t>(nodes);
  const auto component_of = executor.Scratch<Index>(nodes);
  const Index count = NumberSets(executor, graph.components, component_of);
  const Groups groups = GroupBy(executor, nodes, count, [=] FACET_KERNEL(Index node) { return component_of[node]; });
  const auto sums =
      SumGroups<ComponentSums>(executor, groups, [=] FACET_KERNEL(ComponentSums & sum, Index, Index node) {
        const Index first = graph.first_point[node], end = graph.first_point[node + 1];
        const auto counted = static_cast<double>(Min(end - first, kMaxPointsCounted));
        const double degree = Max(graph.degree[node], 1u);
        sum += {end - first, cloud.first_input[end] - cloud.first_input[first], graph.beta[node], counted * degree,
                counted * Log(degree)};
      });

  // The host needs the points of the small components, one component after another.
  const Index largest = LargestExactComponent(options, outputs);
  const Layout places = LayOut(executor, nodes, [=] FACET_KERNEL(Index i) {
    const Index node = groups.members[i];
    return NeedsPoints(sums[component_of[node]], largest) ? graph.first_point[node + 1] - graph.first_point[node] : 0;
  });
  const auto points = executor.Scratch<Vec3f>(places.total);
  executor.ForEach(nodes, [=] FACET_KERNEL(Index i) {
    for (Index k = 0; k < places.begin[i + 1] - places.begin[i]; ++k) {
      points[places.begin[i] + k] = cloud.points[graph.first_point[groups.members[i]] + k];
    }
  });

  const auto [host_sums, host_points] = executor.DownloadAll(sums, points);
  std::vector<Component> components = RankComponents(host_sums, host_points, options, outputs);
  std::vector<std::int32_t> host_verdicts(count);
  for (Index c = 0; c < count; ++c) host_verdicts[c] = components[c].kept ? kNoRegion : kOutlier;
  const auto verdict_of = executor.Upload(host_verdicts);
  executor.ForEach(nodes, [=] FACET_KERNEL(Index node) { verdicts[node] = verdict_of[component_of[node]]; });
  return {verdicts, count, outputs.components ? StrongestFirst(std::move(components)) : std::vector<Component>()};
}

// A sensor's scan lines cut a cable into dashes too short to be chains. They are kept where they line up.
void KeepDashes(Executor& executor, const Samples& samples, const Graph& graph, Span<std::int32_t> verdicts) {
  executor.ForEach(verdicts.size(), [=] FACET_KERNEL(Index s) {
    if (verdicts[s] != kOutlier) return;
    Moments moments;
    for (int k = -1; k < kDashNeighbours; ++k) {
      const Index other = k < 0 ? s : graph.neighbours[s].of[k];
      const Vec3f offset = samples.positions[other] - samples.positions[s];
      if ((k >= 0 && other == s) || SquaredNorm(offset) > Square(kDashReach * samples.lengths[s].beta)) return;
      moments.Add(1, offset.As<double>(), samples.covariances[other].As<double>());
    }
    const Spectrum<double> variance = Eigenvalues(moments.Covariance());
    if (variance.middle < Square(kMaxDashWidth) * variance.largest) verdicts[s] = kNoRegion;
  });
}

}  // namespace

Outliers JudgePoints(Executor& executor, const Cloud& cloud, const Options& options, const Outputs& outputs) {
  const ScratchScope scope(executor);
  return JudgeComponents(executor, cloud, JoinPoints(executor, cloud, InUnit(options.beta, options)), options, outputs);
}

Outliers JudgeSamples(Executor& executor, const Cloud& cloud, const Samples& samples, const Graph& graph,
                      Outliers of_points, const Options& options, const Outputs& outputs) {
  if (const Span<std::int32_t> point_verdicts = of_points.verdicts; !point_verdicts.empty()) {
    const auto verdicts = executor.Allocate<std::int32_t>(samples.size());
    executor.ForEach(samples.size(),
                     [=] FACET_KERNEL(Index s) { verdicts[s] = point_verdicts[samples.first_point[s]]; });
    return {verdicts, of_points.component_count, std::move(of_points.components)};
  }
  const ScratchScope scope(executor);
  Outliers outliers = JudgeComponents(executor, cloud, JoinCells(executor, samples, graph), options, outputs);
  if (options.outliers == OutlierMode::kScene) KeepDashes(executor, samples, graph, outliers.verdicts);
  return outliers;
}

Graph UnlinkOutliers(Executor& executor, const Graph& graph, Span<std::int32_t> verdicts) {
  const auto linked = executor.Allocate<std::uint16_t>(verdicts.size());
  executor.ForEachWide(verdicts.size(), [=] FACET_KERNEL(Index s) {
    linked[s] = verdicts[s] == kOutlier ? 0 : graph.linked[s] & Around(graph, s, verdicts).Equal(kNoRegion);
  });
  return {graph.neighbours, graph.joined, graph.close, linked};
}

}  // namespace facet::FACET_BACKEND
