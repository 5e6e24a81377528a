#pragma once

#include <bit>

#include "core/samples.h"
#include "kernels/nearest.h"

namespace facet::FACET_BACKEND {

// Each sample's nearest samples. It is searched once and serves every later stage.
struct Graph {
  Span<Neighbours> neighbours;
  // Bit k is set if the gap between a cell and its k-th neighbour is within beta.
  Span<std::uint16_t> joined;
  // The same for twice beta.
  Span<std::uint16_t> close;
  // The same for the reach of a surface. Removing outliers clears their bits.
  Span<std::uint16_t> linked;

  // Calls visit(neighbour) for each bit of the mask, nearest first.
  template <class Visit>
  FACET_KERNEL void ForEach(Index s, Index mask, Visit visit) const {
    for (; mask != 0; mask &= mask - 1) visit(neighbours[s].of[std::countr_zero(mask)]);
  }
  template <class Visit>
  FACET_KERNEL void ForEachLink(Index s, Visit visit) const {
    ForEach(s, linked[s], visit);
  }
};

Graph ConnectSamples(Executor& executor, const Samples& samples, int neighbours);

}  // namespace facet::FACET_BACKEND
