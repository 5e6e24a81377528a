#include "core/clustering/words.h"

#include "core/clustering/kmeans.h"
#include "kernels/executor/algorithms.h"

namespace facet::FACET_BACKEND {

constexpr Index kMostDrawn = 1024;

Span<std::int8_t> AssignWords(Executor& executor, const Cloud& cloud, const Samples& samples, Span<Tensor> tensors,
                              const Options& options) {
  const ScratchScope scope(executor);
  // Drawn by point, not by sample, so that one sample more or fewer does not shift every draw.
  const Index points = cloud.size();
  const Index count = Min(CeilDiv(points, 8), kMostDrawn);
  std::vector<Vec3f> drawn = executor.Download(Tabulate<Vec3f>(executor, count, [=] FACET_KERNEL(Index i) {
    return tensors[LowerBound(samples.first_point, static_cast<Index>(std::uint64_t{points} * i / count) + 1) - 1]
        .normal;
  }));
  std::erase(drawn, Vec3f{});
  // The refinement joins what words cut apart, and does best with pure clusters. Any start serves it, so the seed is
  // kept from reaching its labels.
  const auto centres =
      executor.Upload(ClusterDirections(drawn, options.words, options.refine ? 0 : options.seed, !options.refine));

  const auto words = executor.Allocate<std::int8_t>(tensors.size());
  executor.ForEach(tensors.size(), [=] FACET_KERNEL(Index s) {
    // The word rides in the low bits of the cosine, so that one maximum finds both.
    Index best = 0;
    for (Index word = 0; word < centres.size(); ++word) {
      const float cosine = std::abs(Dot(tensors[s].normal, centres[word]));
      best = Max(best, (BitCast<Index>(cosine) & ~(kMaxWords - 1)) | word);
    }
    words[s] = tensors[s].normal == Vec3f{} ? kNoWord : static_cast<std::int8_t>(best % kMaxWords);
  });
  return words;
}

}  // namespace facet::FACET_BACKEND
