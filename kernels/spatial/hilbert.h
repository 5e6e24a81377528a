#pragma once

#include <vector>

#include "kernels/executor/span.h"

namespace facet::FACET_BACKEND {

inline constexpr int kCurveLevels = 21;
inline constexpr int kCurveBits = 3 * kCurveLevels;

// Three levels of the 3D Hilbert curve at a time. At `state << 9 | x << 6 | y << 3 | z` it holds the next state,
// shifted the same way, and nine bits of the key.
const std::vector<std::uint16_t>& HilbertTable();

// The place of a grid point on the curve. Each bit of a key halves a box, and consecutive keys are adjacent cells.
FACET_KERNEL inline std::uint64_t HilbertKey(Span<std::uint16_t> table, Index x, Index y, Index z) {
  std::uint64_t key = 0;
  Index state = 0;
  for (int shift = kCurveLevels - 3; shift >= 0; shift -= 3) {
    const Index entry = table[state | (x >> shift & 7) << 6 | (y >> shift & 7) << 3 | (z >> shift & 7)];
    key = key << 9 | (entry & 511);
    state = entry & ~511u;
  }
  return key;
}

}  // namespace facet::FACET_BACKEND
