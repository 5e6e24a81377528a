#pragma once

#include "kernels/math/symmetric3.h"

namespace facet {

// The least-squares plane of some points.
struct PlaneFit {
  Vec3d centroid;
  Vec3d normal;
  Spectrum<double> variance;  // Along the length, the width and the normal.
};

// Weighted sums from which a plane is fitted. Those of two sets add up to those of their union.
struct Moments {
  double weight = 0;
  Vec3d sum;
  Symmetric3<double> squares;

  FACET_HD void Add(Vec3d point) { *this += {1, point, Symmetric3<double>::Outer(point)}; }
  FACET_HD void Add(double count, Vec3d mean, const Symmetric3<double>& covariance) {
    *this += {count, mean * count, (covariance + Symmetric3<double>::Outer(mean)) * count};
  }
  FACET_HD Moments& operator+=(const Moments& other) {
    weight += other.weight;
    sum += other.sum;
    squares += other.squares;
    return *this;
  }

  FACET_HD Vec3d Mean() const { return sum * (1 / Max(weight, 1e-300)); }
  FACET_HD Symmetric3<double> Covariance() const {
    return squares * (1 / Max(weight, 1e-300)) - Symmetric3<double>::Outer(Mean());
  }
  FACET_HD PlaneFit Fit() const {
    const Symmetric3<double> covariance = Covariance();
    const Spectrum<double> variance = Eigenvalues(covariance);
    return {Mean(), Eigenvector(covariance, variance.smallest), variance};
  }
  FACET_HD double MeanSquareDistance(const PlaneFit& plane) const {
    return Max(Covariance().Along(plane.normal), 0.) + Square(Dot(Mean() - plane.centroid, plane.normal));
  }
};

}  // namespace facet
