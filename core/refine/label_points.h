#pragma once

#include "core/refine/planes.h"
#include "core/refine/scene.h"

namespace facet::FACET_BACKEND {

// Gives each point the label of the likeliest facet around its cell, or else its sample's verdict. `surface_of` holds
// each facet's label less one. With `rescue`, an outlier that lies in a neighbour's plane is taken back.
Span<std::int32_t> LabelPoints(Executor& executor, const Cloud& cloud, const Scene& scene, Partition facets,
                               Span<Plane> planes, const std::vector<Index>& surface_of, Span<std::int32_t> verdicts,
                               bool rescue);

}  // namespace facet::FACET_BACKEND
