#pragma once

#include "core/clustering/words.h"
#include "core/regions/facing.h"
#include "core/regions/regions.h"

namespace facet::FACET_BACKEND {

// Fills in the per-point arrays that were asked for, in input order. A point has its sample's saliencies, word and
// normal; but the refinement knows a planar region's normal far better than its votes do, so there a point has that.
void ReportPoints(Executor& executor, const LabelledCloud& labelled, const Samples& samples, Span<Tensor> tensors,
                  Span<std::int8_t> words, Facing facing, const Outputs& outputs, Result& result);

}  // namespace facet::FACET_BACKEND
