#pragma once

#include "core/clustering/partition.h"

namespace facet::FACET_BACKEND {

// Calls visit(facet, votes) once for each facet that a sample or one of the neighbours in `mask` is in, the sample's
// own first; `votes` is how many of those neighbours are in it.
template <class Visit>
FACET_KERNEL void ForEachFacetNear(const Graph& graph, Span<Index> facet_of, Index s, Index mask, Visit visit) {
  const Around facets(graph, s, facet_of);
  const Index own = facets.Equal(facet_of[s]) & mask;
  if (facet_of[s] != kNone) visit(facet_of[s], CountBits(own));
  facets.ForEachValue(mask & ~own, [&](Index facet, Index same) {
    if (facet != kNone) visit(facet, CountBits(same));
  });
}

}  // namespace facet::FACET_BACKEND
