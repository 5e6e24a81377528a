#include "core/outliers/spanning_trees.h"

#include "kernels/math/eigen.h"
#include "kernels/math/scalar_math.h"

namespace facet {

// Eliminating a vertex leaves the Laplacian of a weighted graph, so each pivot is the sum of a row's weights. Nothing
// is subtracted, and the last vertex of each part has a pivot of exactly zero.
double LogSpanningTrees(std::span<const Vec3f> points, float beta) {
  const auto n = std::ssize(points);
  Eigen::MatrixXd weights(n, n);  // Below the diagonal.
  for (Eigen::Index a = 0; a < n; ++a) {
    for (Eigen::Index b = a + 1; b < n; ++b) weights(b, a) = SquaredNorm(points[a] - points[b]) <= beta * beta;
  }
  double log_trees = 0;
  for (Eigen::Index v = 0; v + 1 < n; ++v) {
    const double pivot = weights.col(v).tail(n - v - 1).sum();
    if (pivot == 0) continue;
    log_trees += Log(pivot);
    for (Eigen::Index a = v + 1; a < n; ++a) {
      if (weights(a, v) != 0) weights.col(a).tail(n - a - 1) += weights(a, v) / pivot * weights.col(v).tail(n - a - 1);
    }
  }
  return log_trees < 1e-6 ? 0 : log_trees;
}

}  // namespace facet
