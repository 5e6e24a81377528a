#include "core/refine/scene.h"

namespace facet::FACET_BACKEND {

std::vector<Part> SumParts(Executor& executor, const Scene& scene, Partition partition) {
  const ScratchScope scope(executor);
  return executor.Download(
      SumGroups<Part>(executor, MembersOf(executor, partition), [=] FACET_KERNEL(Part & part, Index, Index s) {
        const double count = scene.samples.PointsIn(s);
        part.moments.Add(count, scene.samples.positions[s].As<double>(), scene.samples.covariances[s].As<double>());
        part.normals += Symmetric3<double>::Outer(scene.tensors[s].normal.As<double>()) * count;
        part.noise += count * Square<double>(scene.samples.lengths[s].noise);
      }));
}

std::vector<Contact<Seam>> FindSeams(Executor& executor, const Scene& scene, Partition partition) {
  return FindContacts<Seam>(executor, scene.graph, partition, [=] FACET_KERNEL(Seam & seam, Index s, int k) {
    const Span<Vec3f> positions = scene.samples.positions;
    seam += {((positions[s] + positions[scene.graph.neighbours[s].of[k]]) * 0.5f).As<double>(), 1};
  });
}

}  // namespace facet::FACET_BACKEND
