#pragma once

#include "core/clustering/words.h"
#include "core/region_graph/orientation.h"
#include "core/regions/regions.h"
#include "core/report/report.h"

namespace facet::FACET_BACKEND {

// The arrays that were asked for, in input order. A point has its sample's saliencies, word and normal, unless it is in
// one of the `refined` regions that is planar: that normal is far better known than any vote.
PerPoint GatherPerPoint(Executor& executor, const LabelledCloud& labelled, const Samples& samples, Span<Tensor> tensors,
                        Span<std::int8_t> words, std::span<const Region> refined, Facing facing,
                        const Outputs& outputs);

}  // namespace facet::FACET_BACKEND
