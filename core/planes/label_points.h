#pragma once

#include "core/planes/scene.h"

namespace facet::FACET_BACKEND {

// Labels each point with the likeliest facet around its cell, counting from 1, or else with its sample's `fallback`.
// With `stragglers`, a lone point that is in no plane is an outlier.
Span<std::int32_t> LabelPoints(Executor& executor, const Cloud& cloud, const Scene& scene, Partition facets,
                               Span<Plane> planes, Span<std::int32_t> fallback, bool stragglers);

}  // namespace facet::FACET_BACKEND
