#pragma once

#include "kernels/math/symmetric3.h"

namespace facet {

// Sums for fitting a quadric height field over a facet's plane. Each coordinate is in standard deviations of the facet.
struct QuadricSums {
  static constexpr int kTerms = 6;  // 1, u, v, uu, uv, vv. The height is a seventh, and an eighth fills the vector.
  float products[kTerms + 1][kTerms + 2] = {};

  FACET_HD void Add(float u, float v, float height) {
    const float terms[kTerms + 2] = {1, u, v, u * u, u * v, v * v, height};
    for (int i = 0; i <= kTerms; ++i) {
      FACET_SIMD()
      for (int j = 0; j < kTerms + 2; ++j) products[i][j] += terms[i] * terms[j];
    }
  }
  FACET_HD void operator+=(const QuadricSums& other) {
    for (int i = 0; i <= kTerms; ++i) {
      for (int j = 0; j < kTerms + 2; ++j) products[i][j] += other.products[i][j];
    }
  }
};

// The mean squared slope of the quadric against the plane, less what noise would give by chance.
double MeanSquareSlope(const QuadricSums& sums, const Spectrum<double>& variance);

}  // namespace facet
