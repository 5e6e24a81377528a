#include "core/refine/scene.h"

namespace facet::FACET_BACKEND {

namespace {

// Axes over a facet, each scaled by its spread, and how many points to step by.
struct Chart {
  Vec3f centre, u, v, height;
  Index step;
};

FACET_KERNEL Chart ChartOf(const Part& part) {
  constexpr Index kPointsUsed = 1024;
  const PlaneFit fit = part.moments.Fit();
  const Vec3d along = Eigenvector(part.moments.Covariance(), fit.variance.largest);
  const auto per = [](Vec3d axis, double variance) {
    return (axis * (1 / std::sqrt(Max(variance, 1e-40)))).As<float>();
  };
  return {fit.centroid.As<float>(), per(along, fit.variance.largest),
          per(Cross(fit.normal, along), fit.variance.middle),
          per(fit.normal, Max(fit.variance.smallest, 1e-8 * fit.variance.middle)),
          static_cast<Index>(part.points()) / kPointsUsed + 1};
}

}  // namespace

Span<Part> SumParts(Executor& executor, const Scene& scene, Groups groups) {
  return SumGroups<Part>(executor, groups, [=] FACET_KERNEL(Part & part, Index, Index s) {
    const double count = scene.samples.PointsIn(s);
    part.moments.Add(count, scene.samples.positions[s].As<double>(), scene.samples.covariances[s].As<double>());
    part.normals += Symmetric3<double>::Outer(scene.normals[s].As<double>()) * count;
    part.noise += count * Square<double>(scene.samples.lengths[s].noise);
    part.beta += count * scene.samples.lengths[s].beta;
    part.reach += count * scene.samples.lengths[s].reach;
    part.box += {scene.samples.positions[s], scene.samples.positions[s]};
    if (IsLine(scene.samples, s)) part.in_lines += count;
  });
}

Span<Contact<Seam>> FindSeams(Executor& executor, const Scene& scene, Partition partition) {
  const Borders borders = FindBorders(executor, scene.graph, partition);
  using Sum = Contact<Seam>;
  return SumGroups<Sum>(executor, borders.groups, [=] FACET_KERNEL(Sum & contact, Index border, Index c) {
    const auto [s, links] = borders.crossings[c];
    const Graph& graph = scene.graph;
    const float per_link = static_cast<float>(scene.samples.PointsIn(s)) / CountBits(graph.linked[s]);
    const double points = per_link * CountBits(links);
    const Vec3f from = scene.samples.positions[s];
    const Vec3f to = scene.samples.positions[graph.neighbours[s].of[LowestBit(links)]];
    const GroupPair pair = borders.PairOf(border);
    contact.a = pair.a, contact.b = pair.b;
    contact.sum += {points, per_link * CountBits(links & graph.close[s]), Norm(to - from) * points,
                    (from + to).As<double>() * (points / 2)};
  });
}

Span<QuadricSums> SumQuadrics(Executor& executor, const Cloud& cloud, const Scene& scene, Groups groups,
                              Span<Part> parts) {
  const auto charts = Tabulate<Chart>(executor, parts.size(), [=] FACET_KERNEL(Index p) { return ChartOf(parts[p]); });
  const Span<Index> first_point = scene.samples.first_point;
  return SumGroups<QuadricSums>(executor, groups, [=] FACET_KERNEL(QuadricSums & sums, Index region, Index s) {
    const Chart& chart = charts[region];
    for (Index i = CeilDiv(first_point[s], chart.step) * chart.step; i < first_point[s + 1]; i += chart.step) {
      const Vec3f offset = cloud.points[i] - chart.centre;
      const float height = Dot(chart.height, offset);
      if (std::abs(height) < 3) sums.Add(Dot(chart.u, offset), Dot(chart.v, offset), height);
    }
  });
}

}  // namespace facet::FACET_BACKEND
