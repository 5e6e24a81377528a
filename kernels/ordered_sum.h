#pragma once

#include "kernels/portable.h"

namespace facet::FACET_BACKEND {

// The items from `first` up to `end`, and whom they belong to.
struct Range {
  Index first = 0, end = 0, owner = 0;
};

// Every back end sums a range in this order, which suits a warp: item i goes to strand i modulo 32, counting from the
// first, and then the strands are added up in turn.
inline constexpr Index kStrands = 32;

FACET_KERNEL inline Index StrandsIn(Range range) { return Min(range.end - range.first, kStrands); }

template <class Sum, class Add>
FACET_KERNEL Sum SumStrand(Range range, Index strand, const Add& add) {
  Sum sum{};
  for (Index i = range.first + strand; i < range.end; i += kStrands) add(sum, range.owner, i);
  return sum;
}

}  // namespace facet::FACET_BACKEND
