#include "core/words.h"

#include "core/kmeans.h"
#include "kernels/algorithms.h"

namespace facet::FACET_BACKEND {

Span<std::int8_t> AssignWords(Executor& executor, Span<Tensor> tensors, const Options& options) {
  constexpr Index kDrawn = 1024;
  const ScratchScope scope(executor);
  const Index step = Max(CeilDiv(tensors.size(), kDrawn), Min(tensors.size() / 256 + 1, 4u));
  std::vector<Vec3f> drawn = executor.Download(
      Tabulate<Vec3f>(executor, tensors.size() / step, [=] FACET_KERNEL(Index i) { return tensors[i * step].normal; }));
  std::erase(drawn, Vec3f{});
  const auto centres = executor.Upload(ClusterDirections(drawn, options.words, options.seed));

  const auto words = executor.Allocate<std::int8_t>(tensors.size());
  executor.ForEach(tensors.size(), [=] FACET_KERNEL(Index s) {
    // The word rides in the low bits of the cosine, so that one maximum finds both.
    Index best = 0;
    for (Index word = 0; word < centres.size(); ++word) {
      const float cosine = std::abs(Dot(tensors[s].normal, centres[word]));
      best = Max(best, (std::bit_cast<Index>(cosine) & ~(kMaxWords - 1)) | word);
    }
    words[s] = tensors[s].normal == Vec3f{} ? kNoWord : static_cast<std::int8_t>(best % kMaxWords);
  });
  return words;
}

}  // namespace facet::FACET_BACKEND
