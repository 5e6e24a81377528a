#pragma once

#include "core/planes/facet.h"

namespace facet {

// Axes over a facet, each scaled by its spread.
struct FacetAxes {
  Vec3f centre, u, v, height;

  FACET_HD explicit FacetAxes(const Facet& facet) : centre(facet.centre().As<float>()) {
    const Symmetric3<double> covariance = facet.sums.moments.Covariance();
    Vec3d across = Normalized(Cross(facet.normal, Eigenvector(covariance, Eigenvalues(covariance).largest)));
    if (across == Vec3d{}) across = Perpendicular(facet.normal);
    const double noise = facet.sums.NoiseAlong(facet.normal);
    const auto scaled = [&](Vec3d axis) {
      return (axis * (1 / std::sqrt(Max(covariance.Along(axis), 0.) + noise + 1e-40))).As<float>();
    };
    u = scaled(Cross(across, facet.normal)), v = scaled(across), height = scaled(facet.normal);
  }
};

// The normal equations of a quadric height field over those axes.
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

// The second derivative of the height over a facet's plane, less what noise would give by chance. `correlated` of its
// points count as one reading.
Symmetric3<double> Curvature(const Facet& facet, const QuadricSums& sums, double correlated);

}  // namespace facet
