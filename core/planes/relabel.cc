#include "core/planes/relabel.h"

#include "core/planes/candidates.h"
#include "kernels/executor/atomic.h"

namespace facet::FACET_BACKEND {

void Relabel(Executor& executor, const Scene& scene, Span<Plane> planes, Span<Index> extended, Partition facets) {
  const ScratchScope scope(executor);
  Span<Index> from = facets.of, to = executor.Scratch<Index>(from.size());
  // The second round writes back into `facets`.
  for (int round = 0; round < 2; ++round, std::swap(from, to)) {
    executor.ForEachWide(from.size(), [=] FACET_KERNEL(Index s) {
      // A link is paid for at both its ends.
      const float per_link =
          2 * kBoundaryCost * scene.traits[s].points_per_link / static_cast<float>(scene.samples.PointsIn(s));
      const Index extra = extended.empty() ? kNone : extended[s];
      float least = kHuge;
      Index best = kNone;
      int into_clutter = CountBits(scene.graph.linked[s]);
      ForEachFacetNear(scene.graph, from, s, scene.graph.linked[s], extra, [&](Index facet, int links) {
        const float cost = scene.CostIn(s, planes[facet]) - per_link * links;
        if (cost < least) least = cost, best = facet;
        into_clutter -= links;
      });
      // A whole scan line takes an extended plane at once, and so leaves no clutter beside it.
      to[s] = least < kClutterCost - (best == extra ? 0 : per_link * into_clutter) ? best : kNone;
    });
  }
}

void Dissolve(Executor& executor, const Cloud& cloud, const Scene& scene, Span<Plane> planes, Span<Index> extended,
              Partition facets, float price) {
  constexpr float kUnits = 16;  // Whole numbers add up the same in any order.
  constexpr Index kPointsTried = 16;
  const ScratchScope scope(executor);
  // What each facet's boundary costs, and how much less than as clutter its points would cost elsewhere.
  const auto savings = Fill(executor, executor.Scratch<long long>(facets.count), 0LL);
  executor.ForEachWide(facets.of.size(), [=] FACET_KERNEL(Index s) {
    const Index own = facets.of[s];
    if (own == kNone) return;
    // By point, since a cell across a crease lies in neither plane though each of its points lies in one.
    const Index first = scene.samples.first_point[s], points = scene.samples.PointsIn(s);
    const Index count = Min(points, kPointsTried), step = points / count;
    float gains[kPointsTried] = {};
    float freed_links = 2 * CountBits(scene.graph.linked[s]);
    ForEachFacetNear(scene.graph, facets.of, s, scene.graph.linked[s], extended.empty() ? kNone : extended[s],
                     [&](Index facet, int links) {
                       const Plane& plane = planes[facet];
                       const bool larger = plane.points > planes[own].points;
                       // Two larger neighbours still have a boundary where this facet was.
                       freed_links -= (larger ? 1 : 2) * links;
                       if (!larger) return;
                       const float precision = 1 / (scene.VarianceAlong(s, plane.normal) * plane.variance);
                       for (Index i = 0; i < count; ++i) {
                         const float cost =
                             Square(plane.Distance(cloud.points[first + i * step])) * precision + plane.log_variance;
                         gains[i] = Max(gains[i], kClutterCost - cost);
                       }
                     });
    const float saving =
        kBoundaryCost * scene.traits[s].points_per_link * freed_links + SumOf16(gains) * points / count;
    if (saving != 0) AtomicAdd(savings[own], static_cast<long long>(saving * kUnits));
  });
  executor.ForEach(facets.of.size(), [=] FACET_KERNEL(Index s) {
    const Index own = facets.of[s];
    if (own != kNone && savings[own] / kUnits + price > planes[own].gain) facets.of[s] = kNone;
  });
}

}  // namespace facet::FACET_BACKEND
