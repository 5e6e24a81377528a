#pragma once

#include "core/planes/scene.h"

namespace facet::FACET_BACKEND {

// The next scan line of a surface may be further off than all of a sample's neighbours. For each sample of a strip or
// of the clutter: the nearest facet that is larger than its own, is in reach and has it in its plane, or else kNone. In
// scratch memory.
Span<Index> ExtendPlanes(Executor& executor, const Scene& scene, const std::vector<Facet>& facets, Span<Plane> planes,
                         Partition partition);

}  // namespace facet::FACET_BACKEND
