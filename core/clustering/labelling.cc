#include "core/clustering/labelling.h"

namespace facet::FACET_BACKEND {

Labelling SpreadToPoints(Executor& executor, const Cloud& cloud, const Samples& samples, Partition groups,
                         Span<std::int32_t> verdicts) {
  const auto labels = executor.Allocate<std::int32_t>(cloud.size());
  ForEachInStretches(executor, samples.first_point, cloud.size(), [=] FACET_KERNEL(Index s, Index i) {
    labels[i] = groups.of[s] == kNone ? verdicts[s] : static_cast<std::int32_t>(groups.of[s] + 1);
  });
  return {.labels = labels, .samples = groups};
}

}  // namespace facet::FACET_BACKEND
