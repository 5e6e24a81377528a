#include "core/planes/curvature.h"

#include "kernels/math/eigen.h"

namespace facet {

Symmetric3<double> Curvature(const Facet& facet, const QuadricSums& sums, double correlated) {
  constexpr int kTerms = QuadricSums::kTerms;
  constexpr double kRidge =
      0.02;  // A term that the points leave open, like the bend between two scan lines, comes out 0.
  const Eigen::Matrix<double, kTerms + 1, kTerms + 2> products =
      Eigen::Map<const Eigen::Matrix<float, kTerms + 1, kTerms + 2, Eigen::RowMajor>>(sums.products[0]).cast<double>();
  const double count = products(0, 0);
  if (count <= kTerms) return {};
  Eigen::Matrix<double, kTerms, kTerms> normal = products.topLeftCorner<kTerms, kTerms>();
  normal.diagonal().array() += kRidge * count;
  const Eigen::LLT<Eigen::Matrix<double, kTerms, kTerms>> factor(normal);
  // Each term's part of the squared height, beyond that of the terms before it.
  const Eigen::Vector<double, kTerms> parts = factor.matrixL().solve(products.col(kTerms).head<kTerms>());
  const double explained = parts.tail<3>().squaredNorm(),
               left = Max(products(kTerms, kTerms) - parts.squaredNorm(), 0.);
  const double readings = Min(count - kTerms, facet.sums.points / correlated);
  const double real = explained - kChanceCurvature * left / readings;
  if (!(real > 0)) return {};

  const Eigen::Vector<double, kTerms> terms = factor.matrixU().solve(parts);
  const FacetAxes axes(facet);
  const Vec3d u = axes.u.As<double>(), v = axes.v.As<double>();
  using Matrix = Symmetric3<double>;
  const Matrix mixed = (Matrix::Outer(u + v) - Matrix::Outer(u - v)) * 0.5;
  return (Matrix::Outer(u) * (2 * terms[3]) + mixed * terms[4] + Matrix::Outer(v) * (2 * terms[5])) *
         (std::sqrt(real / explained) / Norm(axes.height));
}

}  // namespace facet
