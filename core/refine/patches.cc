#include "core/refine/patches.h"

#include "kernels/scalar_math.h"
#include "kernels/union_find.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr float kPatchDegrees = 25.f;
constexpr float kPatchDistance = 2.f;  // In noise.
constexpr float kUseClusters = 1;

}  // namespace

Partition SplitIntoPatches(Executor& executor, const Scene& scene, Partition clusters, Span<Index> into) {
  const ScratchScope scope(executor);
  const Samples samples = scene.samples;
  const auto flatness = Tabulate<float>(executor, samples.size(), [=] FACET_KERNEL(Index s) {
    const Tensor& tensor = scene.tensors[s];
    return tensor.stick / (tensor.stick + tensor.plate + tensor.ball + 1e-30f);
  });
  const UnionFind sets = NewUnionFind(executor, samples.size());
  const auto min_cosine = static_cast<float>(CosDegrees(kPatchDegrees));
  executor.ForEachHeavy(samples.size(), [=] FACET_KERNEL(Index s) {
    if (clusters.of[s] == kNone) return;
    const float limit = Square(kPatchDistance * samples.lengths[s].noise);
    Index best = s;
    scene.graph.ForEachLink(s, [&](Index other) {
      if (flatness[other] <= flatness[best] || (kUseClusters && clusters.of[other] != clusters.of[s])) return;
      const Vec3f normal = scene.tensors[other].normal;
      const float distance = Dot(normal, samples.positions[s] - samples.positions[other]);
      if (std::abs(Dot(normal, scene.tensors[s].normal)) >= min_cosine &&
          Square(distance) + samples.covariances[s].Along(normal) <= limit) {
        best = other;
      }
    });
    sets.Join(s, best);
  });
  const Index count = NumberSets(executor, sets, into);
  executor.ForEach(samples.size(), [=] FACET_KERNEL(Index s) {
    if (clusters.of[s] == kNone) into[s] = kNone;
  });
  return {into, count};
}

}  // namespace facet::FACET_BACKEND
