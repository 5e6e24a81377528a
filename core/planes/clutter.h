#pragma once

#include "core/planes/scene.h"

namespace facet::FACET_BACKEND {

// Gathers the samples that are in no facet into bodies of clutter. Those that are small, or are lines or sheets by
// their saliencies, such as a pole or a face too small to be found, are left out. In scratch memory.
Partition GatherClutter(Executor& executor, const Scene& scene, Partition facets, Span<std::int32_t> verdicts,
                        Index min_points);

}  // namespace facet::FACET_BACKEND
