#pragma once

#include "core/clustering/labelling.h"

namespace facet::FACET_BACKEND {

// A caller's labels, one an input, as a labelling. Any positive numbers name regions; -1 marks an outlier. A point with
// copies takes the label of its first, and a sample the label that most of its points have.
Labelling AdoptLabels(Executor& executor, const Cloud& cloud, const Samples& samples,
                      std::span<const std::int32_t> given);

}  // namespace facet::FACET_BACKEND
