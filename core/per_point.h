#pragma once

#include "core/facing.h"
#include "core/regions.h"
#include "core/words.h"

namespace facet::FACET_BACKEND {

// Fills in the per-point arrays that were asked for, in input order. A point has its sample's normal, saliencies and
// word.
void ReportPoints(Executor& executor, const LabelledCloud& labelled, const Samples& samples, Span<Tensor> tensors,
                  Span<std::int8_t> words, Facing facing, const Outputs& outputs, Result& result);

}  // namespace facet::FACET_BACKEND
