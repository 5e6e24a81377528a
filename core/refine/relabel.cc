#include "core/refine/relabel.h"

#include "core/refine/candidates.h"
#include "kernels/executor/atomic.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr float kRelabelLimit = 3.f;  // Both in tolerances.
constexpr float kExplainedLimit = 2.5f;
// Added to a sample's squared distance from a plane, in thicknesses:
constexpr float kVoteWeight = 0.4f;    // less this for each neighbour in the facet,
constexpr float kTiltWeight = 2;       // this times the squared sine between the normals,
constexpr float kThicknessWeight = 2;  // and this times the log of the thickness, which makes it a likelihood.
constexpr float kRedundantShare = 0.6f;

}  // namespace

void Relabel(Executor& executor, const Scene& scene, Span<Plane> planes, Partition facets) {
  const ScratchScope scope(executor);
  Span<Index> from = facets.of, to = executor.Scratch<Index>(from.size());
  // The second round writes back into `facets`.
  for (int round = 0; round < 2; ++round, std::swap(from, to)) {
    executor.ForEachWide(from.size(), [=] FACET_KERNEL(Index s) {
      float least = kHuge;
      Index best = kNone;
      ForEachFacetNear(scene.graph, from, s, scene.graph.linked[s], [&](Index facet, int votes) {
        const Plane& plane = planes[facet];
        const float off = MeanSquareDistance(scene.samples, s, plane);
        if (off > Square(kRelabelLimit * plane.Tolerance())) return;
        const float tilt = 1 - Square(Dot(plane.normal, scene.normals[s]));
        const float cost = off / Square(plane.thickness) + kThicknessWeight * plane.log_thickness + kTiltWeight * tilt -
                           kVoteWeight * votes;
        if (cost < least) least = cost, best = facet;
      });
      to[s] = best;
    });
  }
}

void DropRedundant(Executor& executor, const Cloud& cloud, const Scene& scene, Span<Plane> planes, Partition facets) {
  const ScratchScope scope(executor);
  const auto explained_points = Fill(executor, executor.Scratch<Index>(facets.count), Index{0});
  executor.ForEachWide(facets.of.size(), [=] FACET_KERNEL(Index s) {
    const Index own = facets.of[s];
    if (own == kNone) return;
    // By point, since a cell across a crease lies in neither plane though each of its points lies in one.
    const Index first = scene.samples.first_point[s];
    const Index count = Min(scene.samples.PointsIn(s), 32u), step = scene.samples.PointsIn(s) / count;
    Index explained = 0;
    ForEachFacetNear(scene.graph, facets.of, s, scene.graph.linked[s], [&](Index facet, int) {
      const Plane& plane = planes[facet];
      if (plane.points <= planes[own].points) return;
      for (Index i = 0; i < count; ++i) {
        const float distance = std::abs(plane.Distance(cloud.points[first + i * step]));
        explained |= Index{distance < kExplainedLimit * plane.thickness} << i;
      }
    });
    if (explained != 0) AtomicAdd(explained_points[own], CountBits(explained) * step);
  });
  executor.ForEach(facets.of.size(), [=] FACET_KERNEL(Index s) {
    const Index own = facets.of[s];
    if (own != kNone && explained_points[own] > kRedundantShare * planes[own].points) facets.of[s] = kNone;
  });
}

}  // namespace facet::FACET_BACKEND
