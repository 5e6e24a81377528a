#pragma once

#include "kernels/math/bits.h"

// Reductions over 16 values, which is one vector. They have no branch to mispredict, and a fixed order.
namespace facet {

// A choice that a compiler cannot turn into a branch, which would stop it vectorising the loop.
FACET_HD inline float ZeroUnless(bool condition, float value) {
  return BitCast<float>(BitCast<int>(value) & -static_cast<int>(condition));
}

// 1 << k, for processors whose vectors cannot shift each lane differently.
FACET_HD inline Index Bit(int k) {
  static constexpr Index kBits[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  return kBits[k];
}

// Bit k is set if test(k).
template <class Test>
FACET_HD Index MaskOf16(Test test) {
  Index mask = 0;
  FACET_ROLLED
  for (int k = 0; k < 16; ++k) mask |= Bit(k) & -static_cast<Index>(test(k));
  return mask;
}

FACET_HD inline float SumOf16(const float (&values)[16]) {
  float eight[8], four[4];
  FACET_ROLLED
  for (int i = 0; i < 8; ++i) eight[i] = values[i] + values[i + 8];
  FACET_ROLLED
  for (int i = 0; i < 4; ++i) four[i] = eight[i] + eight[i + 4];
  return (four[0] + four[2]) + (four[1] + four[3]);
}

// The value that would be at `rank` if they were sorted. None is negative.
FACET_HD inline float RankOf16(const float (&values)[16], int rank) {
  int below[16] = {};
  for (const float other : values) {
    FACET_ROLLED
    for (int i = 0; i < 16; ++i) below[i] += other < values[i];
  }
  int found = 0;
  FACET_ROLLED
  for (int i = 0; i < 16; ++i) found = Max(found, BitCast<int>(values[i]) & -static_cast<int>(below[i] <= rank));
  return BitCast<float>(found);
}

}  // namespace facet
