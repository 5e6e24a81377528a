#include "core/graph.h"

namespace facet::FACET_BACKEND {

constexpr float kCloseOverBeta = 1.5f;

Graph ConnectSamples(Executor& executor, const Samples& samples, int neighbours) {
  const ScratchScope scope(executor);
  const Graph graph{executor.Allocate<Neighbours>(samples.size()), executor.Allocate<std::uint16_t>(samples.size()),
                    executor.Allocate<std::uint16_t>(samples.size()), executor.Allocate<std::uint16_t>(samples.size())};
  FindNeighbours(executor, BuildBoxTree(executor, samples.positions), neighbours, graph.neighbours);
  executor.ForEachWide(samples.size(), [=] FACET_KERNEL(Index s) {
    const Vec3f position = samples.positions[s];
    const Symmetric3<float> covariance = samples.covariances[s];
    const Lengths lengths = samples.lengths[s];
    Index joined = 0, close = 0, linked = 0;
    for (int k = 0; k < kNearest; ++k) {
      const Index other = graph.neighbours[s].of[k];
      if (other == kNone) break;
      // Points spread evenly end at sqrt(3) standard deviations.
      const Vec3f offset = samples.positions[other] - position;
      const float distance = Norm(offset);
      const Vec3f along = offset * (1 / Max(distance, 1e-30f));
      const float gap = distance - std::sqrt(Max(3 * covariance.Along(along), 0.f)) -
                        std::sqrt(Max(3 * samples.covariances[other].Along(along), 0.f));
      joined |= Index{gap <= Min(lengths.beta, samples.lengths[other].beta)} << k;
      close |= Index{gap <= kCloseOverBeta * Max(lengths.beta, samples.lengths[other].beta)} << k;
      linked |= Index{gap <= Max(lengths.reach, samples.lengths[other].reach)} << k;
    }
    graph.joined[s] = joined;
    graph.close[s] = close;
    graph.linked[s] = linked;
  });
  return graph;
}

}  // namespace facet::FACET_BACKEND
