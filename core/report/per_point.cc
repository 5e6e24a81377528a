#include "core/report/per_point.h"

namespace facet::FACET_BACKEND {
namespace {

// value_of(point) for each valid input, and `invalid` for the rest. Host is laid out like T.
template <class Host, class T, class ValueOf>
std::vector<Host> ByInput(Executor& executor, const Cloud& cloud, T invalid, ValueOf value_of) {
  static_assert(sizeof(Host) == sizeof(T));
  const ScratchScope scope(executor);
  const auto values = executor.Scratch<T>(cloud.inputs.size());
  ForEachInStretches(executor, cloud.first_input, values.size(), [=] FACET_KERNEL(Index i, Index copy) {
    values[cloud.inputs[copy]] = i < cloud.size() ? value_of(i) : invalid;
  });
  return executor.Download(Span(reinterpret_cast<Host*>(values.data()), values.size()));
}

}  // namespace

PerPoint GatherPerPoint(Executor& executor, const LabelledCloud& labelled, const Samples& samples, Span<Tensor> tensors,
                        Span<std::int8_t> words, std::span<const Region> refined, Facing facing,
                        const Outputs& outputs) {
  using Triple = std::array<float, 3>;
  const Cloud& cloud = labelled.cloud;
  const Span<std::int32_t> labels = labelled.labels;
  PerPoint arrays;
  if (outputs.labels) {
    arrays.labels = ByInput<std::int32_t>(executor, cloud, kInvalid, [=] FACET_KERNEL(Index i) { return labels[i]; });
  }
  if (!outputs.normals && !outputs.saliencies && !outputs.words) return arrays;

  const ScratchScope scope(executor);
  const auto sample_of = executor.Scratch<Index>(cloud.size());
  ForEachInStretches(executor, samples.first_point, cloud.size(),
                     [=] FACET_KERNEL(Index s, Index i) { sample_of[i] = labels[i] == kOutlier ? kNone : s; });
  if (outputs.normals) {
    std::vector<Vec3f> host_planes(labelled.regions.count());
    for (const Region& region : refined) {
      if (region.planar) host_planes[region.id - 1] = ToVec3(region.normal).As<float>();
    }
    const auto planes = executor.Upload(host_planes);
    arrays.normals = ByInput<Triple>(executor, cloud, Vec3f{}, [=] FACET_KERNEL(Index i) {
      const bool in_plane = labels[i] > 0 && planes[labels[i] - 1] != Vec3f{};
      if (in_plane && facing.up != Vec3f{}) return planes[labels[i] - 1];
      const Vec3f normal = in_plane                ? planes[labels[i] - 1]
                           : sample_of[i] == kNone ? Vec3f{}
                                                   : tensors[sample_of[i]].normal;
      return facing.Flips(normal, cloud.points[i]) ? -normal : normal;
    });
  }
  if (outputs.saliencies) {
    arrays.saliencies = ByInput<Triple>(executor, cloud, Vec3f{}, [=] FACET_KERNEL(Index i) {
      const Tensor tensor = sample_of[i] == kNone ? Tensor{} : tensors[sample_of[i]];
      return Vec3f{tensor.stick, tensor.plate, tensor.ball};
    });
  }
  if (outputs.words) {
    arrays.words = ByInput<std::int8_t>(executor, cloud, kNoWord, [=] FACET_KERNEL(Index i) {
      return sample_of[i] == kNone ? std::int8_t{kNoWord} : words[sample_of[i]];
    });
  }
  return arrays;
}

}  // namespace facet::FACET_BACKEND
