#pragma once

#include "core/clustering/partition.h"

namespace facet::FACET_BACKEND {

// Calls visit(facet, links) once for each facet that a sample or one of the neighbours in `mask` is in, the sample's
// own first, and for `extra` unless that is kNone. `links` is how many of those neighbours are in it.
template <class Visit>
FACET_KERNEL void ForEachFacetNear(const Graph& graph, Span<Index> facet_of, Index s, Index mask, Index extra,
                                   Visit visit) {
  const Around facets(graph, s, facet_of);
  const Index own = facets.Equal(facet_of[s]) & mask;
  if (facet_of[s] != kNone) visit(facet_of[s], CountBits(own));
  if (extra != kNone && extra != facet_of[s] && (facets.Equal(extra) & mask) == 0) visit(extra, 0);
  facets.ForEachValue(mask & ~own, [&](Index facet, Index same) {
    if (facet != kNone) visit(facet, CountBits(same));
  });
}

}  // namespace facet::FACET_BACKEND
