#include "core/planes/scene.h"

#include "core/result.h"

namespace facet::FACET_BACKEND {
namespace {

FACET_KERNEL bool IsLine(const Samples& samples, Index s) {
  const Symmetric3<float>& c = samples.covariances[s];
  const float minors = c.xx * c.yy + c.xx * c.zz + c.yy * c.zz - Square(c.xy) - Square(c.xz) - Square(c.yz);
  return samples.PointsIn(s) < 3 || minors < Square(kLineAspect * c.Trace());
}

// A wide gap along a scan line is a real one.
FACET_KERNEL bool LeavesLine(const Samples& samples, Index s, Vec3f link) {
  const Symmetric3<float>& c = samples.covariances[s];
  return IsLine(samples, s) && 2 * c.Along(link) < SquaredNorm(link) * c.Trace();
}

FACET_KERNEL float Shapelessness(const Graph& graph, Span<Tensor> tensors, Index s) {
  float ball = 0, all = 1e-30f;
  const auto add = [&](Index voter) {
    const Tensor& tensor = tensors[voter];
    ball += tensor.ball, all += tensor.stick + tensor.plate + tensor.ball;
  };
  add(s);
  graph.ForEach(s, graph.linked[s], add);
  return Clamp(2 * (ball / all / kShapelessBall - 1), 0.f, 1.f);
}

}  // namespace

Scene NewScene(Executor& executor, const Samples& samples, const Graph& graph, const Rays& rays, Span<Tensor> tensors,
               Span<std::int32_t> verdicts, bool rescue) {
  const Index size = samples.size();
  const Scene scene{samples,
                    {graph.neighbours, graph.joined, graph.close, executor.Scratch<std::uint16_t>(size)},
                    rays,
                    executor.Scratch<SampleTraits>(size),
                    executor.Scratch<Vec3f>(size)};
  executor.ForEachHeavy(size, [=] FACET_KERNEL(Index s) {
    Index links = graph.linked[s];
    for (Index wide = links & ~graph.close[s]; wide != 0; wide &= wide - 1) {
      const Index other = graph.neighbours[s].of[LowestBit(wide)];
      const Vec3f link = samples.positions[other] - samples.positions[s];
      if (!LeavesLine(samples, s, link) && !LeavesLine(samples, other, link)) links &= ~(wide & -wide);
    }
    if (rescue && verdicts[s] == kOutlier) {
      links = graph.close[s] | MaskOf16([&](int k) {
                const Index other = graph.neighbours[s].of[k];
                return other != s && SquaredNorm(samples.positions[other] - samples.positions[s]) <=
                                         Square(2 * samples.lengths[s].reach);
              });
    }
    scene.graph.linked[s] = links;
    scene.normals[s] = tensors[s].normal;
    const Lengths& lengths = samples.lengths[s];
    const float across = Square(lengths.across / lengths.noise);
    scene.traits[s] = {.axis = rays.Through(samples.positions[s]) * std::sqrt(1 - across),
                       .across = across,
                       .variance = Square(lengths.noise),
                       .shapeless = Shapelessness(graph, tensors, s),
                       .points_per_link = static_cast<float>(samples.PointsIn(s)) /
                                          static_cast<float>(Max(CountBits(graph.linked[s] | links), 1)),
                       .line = IsLine(samples, s)};
  });
  return scene;
}

Span<Facet> FitFacets(Executor& executor, const Scene& scene, Groups groups) {
  const auto facets = executor.Scratch<Facet>(groups.count());
  const ScratchScope scope(executor);
  const auto sums = SumGroups<FacetSums>(executor, groups, [=] FACET_KERNEL(FacetSums & sum, Index, Index s) {
    using Matrix = Symmetric3<double>;
    const Samples& samples = scene.samples;
    const SampleTraits& traits = scene.traits[s];
    const double count = samples.PointsIn(s);
    const Vec3d position = samples.positions[s].As<double>();
    const Matrix squares = samples.covariances[s].As<double>() + Matrix::Outer(position);
    const auto weighted = [&](double weight) { return Moments{weight, position * weight, squares * weight}; };
    sum += {count,
            count * traits.shapeless,
            weighted(count / traits.variance),
            weighted(count * samples.lengths[s].reach),
            (Matrix::Diagonal(traits.across) + Matrix::Outer(traits.axis.As<double>())) * count,
            Matrix::Outer(scene.normals[s].As<double>()) * count};
  });
  executor.ForEachHeavy(sums.size(), [=] FACET_KERNEL(Index f) { facets[f] = Facet::Fit(sums[f]); });
  return facets;
}

Span<Contact<Boundary>> FindBoundaries(Executor& executor, const Scene& scene, Partition partition) {
  const Borders borders = FindBorders(executor, scene.graph, partition);
  using Sum = Contact<Boundary>;
  return SumGroups<Sum>(executor, borders.groups, [=] FACET_KERNEL(Sum & contact, Index border, Index c) {
    const auto [s, links] = borders.crossings[c];
    const double points = scene.traits[s].points_per_link * CountBits(links);
    const Vec3f link =
        scene.samples.positions[scene.graph.neighbours[s].of[LowestBit(links)]] - scene.samples.positions[s];
    const GroupPair pair = borders.PairOf(border);
    contact.a = pair.a, contact.b = pair.b;
    contact.sum += {points, Norm(link) * points, (scene.samples.positions[s] + link * 0.5f).As<double>() * points,
                    link.As<double>() * (partition.of[s] == pair.a ? points : -points)};
  });
}

}  // namespace facet::FACET_BACKEND
