#pragma once

#include "core/refine/scene.h"

namespace facet::FACET_BACKEND {

// Gives each sample the likeliest plane among its own and its neighbours', or none if it lies in none. Facets advance
// by up to two links.
void Relabel(Executor& executor, const Scene& scene, Span<Plane> planes, Partition facets);

// Empties each facet that lies mostly in the planes of larger neighbours, as a sliver along a crease does.
void DropRedundant(Executor& executor, const Cloud& cloud, const Scene& scene, Span<Plane> planes, Partition facets);

}  // namespace facet::FACET_BACKEND
