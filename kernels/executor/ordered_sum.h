#pragma once

#include "kernels/math/portable.h"

namespace facet::FACET_BACKEND {

// The items from `first` up to `end`, and whom they belong to.
struct Range {
  Index first = 0, end = 0, owner = 0;
};

// Every back end sums a range in this order, which suits a warp: it is cut into at most 32 subranges of equal length
// but for the last, each is summed, and then their sums are added up in turn.
class Subranges {
 public:
  static constexpr Index kMost = 32;

  FACET_KERNEL explicit Subranges(Range range)
      : range_(range), length_(Max(CeilDiv(range.end - range.first, kMost), kLeastLength)) {}

  FACET_KERNEL bool Has(Index subrange) const { return range_.first + subrange * length_ < range_.end; }

  template <class Sum, class Add>
  FACET_KERNEL Sum SumOf(Index subrange, const Add& add) const {
    const Index first = range_.first + subrange * length_, end = Min(first + length_, range_.end);
    Sum sum{};
    for (Index i = first; i < end; ++i) add(sum, range_.owner, i);
    return sum;
  }

 private:
  static constexpr Index kLeastLength = 4;  // Adding up subranges costs as much as adding items.

  Range range_;
  Index length_;
};

}  // namespace facet::FACET_BACKEND
