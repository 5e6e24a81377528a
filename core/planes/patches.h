#pragma once

#include "core/planes/tangents.h"

namespace facet::FACET_BACKEND {

// Gathers samples into patches that each lie in one plane. A cluster's core stays together. Any other sample follows a
// better supported neighbour whose tangent plane it lies in, so patches drain away from edges.
Partition GatherPatches(Executor& executor, const Scene& scene, const Tangents& tangents, Span<Index> into);

}  // namespace facet::FACET_BACKEND
