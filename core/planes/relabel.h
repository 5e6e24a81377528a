#pragma once

#include "core/planes/scene.h"

// `extended` is empty, or holds for each sample one more facet to try besides those of its neighbours.
namespace facet::FACET_BACKEND {

// Moves each sample to whichever costs least of its own facet, its neighbours' and the clutter. Facets advance by up to
// two links.
void Relabel(Executor& executor, const Scene& scene, Span<Plane> planes, Span<Index> extended, Partition facets);

// Empties each facet whose points would cost less as clutter or in the planes of larger neighbours: a slice through
// foliage, or a sliver along a crease. `price` is that of a facet.
void Dissolve(Executor& executor, const Cloud& cloud, const Scene& scene, Span<Plane> planes, Span<Index> extended,
              Partition facets, float price);

}  // namespace facet::FACET_BACKEND
