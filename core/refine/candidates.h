#pragma once

#include "core/partition.h"

namespace facet::FACET_BACKEND {

// Calls visit(region, votes) once for each region that a sample or one of the neighbours in `mask` is in, the sample's
// own first; `votes` is how many of those neighbours are in it.
template <class Visit>
FACET_KERNEL void ForEachRegionNear(const Graph& graph, Span<Index> region_of, Index s, Index mask, Visit visit) {
  Index regions[kNearest];
  Index left = 0;
  for (int k = 0; k < kNearest; ++k) {
    regions[k] = mask >> k & 1 ? region_of[graph.neighbours[s].of[k]] : kNone;
    left |= Index{regions[k] != kNone} << k;
  }
  for (Index region = region_of[s]; region != kNone || left != 0; region = kNone) {
    if (region == kNone) region = regions[std::countr_zero(left)];
    Index same = 0;
    for (int k = 0; k < kNearest; ++k) same |= Index{regions[k] == region} << k;
    left &= ~same;
    visit(region, std::popcount(same));
  }
}

}  // namespace facet::FACET_BACKEND
