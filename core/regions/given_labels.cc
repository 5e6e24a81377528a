#include "core/regions/given_labels.h"

#include "core/result.h"

namespace facet::FACET_BACKEND {

Labelling AdoptLabels(Executor& executor, const Cloud& cloud, const Samples& samples,
                      std::span<const std::int32_t> given) {
  const ScratchScope scope(executor);
  const auto by_input = executor.Scratch<std::int32_t>(given.size());
  executor.CopyIn(by_input.data(), given.data(), given.size_bytes());
  const auto labels = executor.Allocate<std::int32_t>(cloud.size());
  const auto names = executor.Scratch<Index>(cloud.size());
  const auto points = executor.Scratch<Index>(cloud.size());
  executor.ForEach(cloud.size(), [=] FACET_KERNEL(Index i) {
    const std::int32_t label = by_input[cloud.inputs[cloud.first_input[i]]];
    labels[i] = label == kOutlier ? kOutlier : kNoRegion;
    names[i] = Max(label, 0);
    points[i] = i;
  });
  executor.SortByKey(names, points, 31);
  const Layout firsts =
      LayOut(executor, cloud.size(), [=] FACET_KERNEL(Index i) { return names[i] != (i == 0 ? 0 : names[i - 1]); });
  executor.ForEach(cloud.size(), [=] FACET_KERNEL(Index i) {
    if (names[i] > 0) labels[points[i]] = static_cast<std::int32_t>(firsts.begin[i + 1]);
  });

  const Partition groups{executor.Allocate<Index>(samples.size()), firsts.total};
  executor.ForEach(samples.size(), [=] FACET_KERNEL(Index s) {
    // Boyer and Moore's vote finds the majority, where there is one.
    std::int32_t leader = 0, lead = 0;
    for (Index i = samples.first_point[s]; i < samples.first_point[s + 1]; ++i) {
      if (lead == 0) leader = labels[i];
      lead += labels[i] == leader ? 1 : -1;
    }
    groups.of[s] = leader > 0 ? leader - 1 : kNone;
  });
  return {.labels = labels, .samples = groups};
}

}  // namespace facet::FACET_BACKEND
