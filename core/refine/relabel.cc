#include "core/refine/relabel.h"

#include "core/refine/candidates.h"
#include "kernels/scalar_math.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr float kRelabelLimit = 3.f;
constexpr float kVoteWeight = 0.3f;
constexpr float kTiltWeight = 2.f;
constexpr float kExplainedLimit = 2.2f;

FACET_KERNEL float MeanSquareDistance(const Samples& samples, Index s, const Plane& plane) {
  return Square(plane.Distance(samples.positions[s])) + samples.covariances[s].Along(plane.normal);
}

}  // namespace

void Relabel(Executor& executor, const Scene& scene, const std::vector<Plane>& host_planes, int rounds,
             Partition regions) {
  const ScratchScope scope(executor);
  const auto planes = executor.Upload(host_planes);
  Span<Index> from = regions.of, to = executor.Scratch<Index>(from.size());
  for (int round = 0; round < rounds; ++round, std::swap(from, to)) {
    executor.ForEachWide(from.size(), [=] FACET_KERNEL(Index s) {
      const float noise = scene.samples.lengths[s].noise;
      float least = kHuge;
      Index best = kNone;
      ForEachRegionNear(scene.graph, from, s, scene.graph.linked[s], [&](Index region, int votes) {
        const Plane& plane = planes[region];
        const float misfit = MeanSquareDistance(scene.samples, s, plane) / Square(noise * plane.roughness);
        if (misfit * Square(Min(plane.roughness, 1.f)) > Square(kRelabelLimit)) return;
        const float tilt = 1 - Square(Dot(plane.normal, scene.tensors[s].normal));
        const float cost =
            misfit + 2 * static_cast<float>(Log(plane.roughness)) + kTiltWeight * tilt - kVoteWeight * votes;
        if (cost < least) least = cost, best = region;
      });
      to[s] = best;
    });
  }
  if (rounds % 2 == 1) executor.ForEach(from.size(), [=] FACET_KERNEL(Index s) { to[s] = from[s]; });
}

std::vector<float> PointsExplainedElsewhere(Executor& executor, const Scene& scene,
                                            const std::vector<Plane>& host_planes, Partition regions) {
  const ScratchScope scope(executor);
  const auto planes = executor.Upload(host_planes);
  return executor.Download(
      SumGroups<float>(executor, MembersOf(executor, regions), [=] FACET_KERNEL(float& sum, Index own, Index s) {
        bool explained = false;
        ForEachRegionNear(scene.graph, regions.of, s, scene.graph.linked[s], [&](Index region, int) {
          const Plane& plane = planes[region];
          explained |= plane.points > planes[own].points &&
                       MeanSquareDistance(scene.samples, s, plane) <
                           Square(kExplainedLimit * scene.samples.lengths[s].noise * plane.roughness);
        });
        if (explained) sum += static_cast<float>(scene.samples.PointsIn(s));
      }));
}

}  // namespace facet::FACET_BACKEND
