#pragma once

#include "core/refine/scene.h"

namespace facet::FACET_BACKEND {

// Splits clusters into patches small enough to lie in one plane. Each sample follows a flatter neighbour of its cluster
// whose tangent plane it lies in, so patches gather round the flattest spots and drain away from edges.
Partition SplitIntoPatches(Executor& executor, const Scene& scene, Partition clusters, Span<Index> into);

}  // namespace facet::FACET_BACKEND
