#include "core/sampling/graph.h"

#include "kernels/executor/algorithms.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr float kCloseOverBeta = 2.f;

// In one aligned read.
struct alignas(32) Extent {
  Symmetric3<float> covariance;
  float beta, reach;
};

}  // namespace

Graph ConnectSamples(Executor& executor, const Samples& samples, int neighbours) {
  const ScratchScope scope(executor);
  const Index size = samples.size();
  const Graph graph{executor.Allocate<Neighbours>(size), executor.Allocate<std::uint16_t>(size),
                    executor.Allocate<std::uint16_t>(size), executor.Allocate<std::uint16_t>(size)};
  FindNeighbours(executor, BuildBoxTree(executor, samples.positions), neighbours, graph.neighbours);
  const auto extents = Tabulate<Extent>(executor, size, [=] FACET_KERNEL(Index s) {
    return Extent{samples.covariances[s], samples.lengths[s].beta, samples.lengths[s].reach};
  });
  const Index found = (1u << Min<Index>(neighbours, size - 1)) - 1;
  executor.ForEachWide(size, [=] FACET_KERNEL(Index s) {
    const Vec3f position = samples.positions[s];
    const Extent own = extents[s];
    const Neighbours& near = graph.neighbours[s];
    Extent others[kNearest];
    for (int k = 0; k < kNearest; ++k) others[k] = extents[near.of[k]];
    float gaps[kNearest], least_betas[kNearest], most_betas[kNearest], reaches[kNearest];
    FACET_ROLLED
    for (int k = 0; k < kNearest; ++k) {
      // Points spread evenly end at sqrt(3) standard deviations.
      const Vec3f offset = samples.positions[near.of[k]] - position;
      const float distance = Norm(offset);
      const Vec3f along = offset * (1 / (distance + 1e-30f));
      gaps[k] = distance - std::sqrt(std::abs(3 * own.covariance.Along(along))) -
                std::sqrt(std::abs(3 * others[k].covariance.Along(along)));
      least_betas[k] = Min(own.beta, others[k].beta);
      most_betas[k] = Max(own.beta, others[k].beta);
      reaches[k] = Max(own.reach, others[k].reach);
    }
    graph.joined[s] = found & MaskOf16([&](int k) { return gaps[k] <= least_betas[k]; });
    graph.close[s] = found & MaskOf16([&](int k) { return gaps[k] <= kCloseOverBeta * most_betas[k]; });
    graph.linked[s] = found & MaskOf16([&](int k) { return gaps[k] <= reaches[k]; });
  });
  return graph;
}

}  // namespace facet::FACET_BACKEND
