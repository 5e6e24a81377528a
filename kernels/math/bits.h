#pragma once

#include <cstring>

#include "kernels/math/portable.h"

// Kernels must use these in place of <bit>: nvcc can compile the host library's versions to constants, without a word.
#ifdef __CUDACC__
#include <cuda/std/bit>
#define FACET_BITS ::cuda::std
#else
#include <bit>
#define FACET_BITS ::std
#endif

namespace facet {

template <class To, class From>
FACET_HD To BitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);  // Early releases of CUDA 12 have no bit_cast.
  return to;
}
FACET_HD inline int CountBits(Index bits) { return FACET_BITS::popcount(bits); }
// The position of the lowest bit that is set.
FACET_HD inline int LowestBit(Index bits) { return FACET_BITS::countr_zero(bits); }
FACET_HD inline int BitWidth(std::uint64_t bits) { return static_cast<int>(FACET_BITS::bit_width(bits)); }

}  // namespace facet
