#include "core/outliers/spanning_trees.h"

#include "kernels/math/scalar_math.h"

namespace facet {

// Eliminating a vertex leaves the Laplacian of a weighted graph, so each pivot is the sum of a row's weights. Nothing
// is subtracted, and the last vertex of each part has a pivot of exactly zero.
double LogSpanningTrees(std::span<const Vec3f> points, float beta) {
  const std::size_t n = points.size();
  std::vector<double> weights(n * n);
  for (std::size_t a = 0; a < n; ++a) {
    for (std::size_t b = a + 1; b < n; ++b) weights[a * n + b] = SquaredNorm(points[a] - points[b]) <= beta * beta;
  }
  double log_trees = 0;
  for (std::size_t v = 0; v < n; ++v) {
    const double* const row = &weights[v * n];
    double pivot = 0;
    for (std::size_t b = v + 1; b < n; ++b) pivot += row[b];
    if (pivot == 0) continue;
    log_trees += Log(pivot);
    for (std::size_t a = v + 1; a < n; ++a) {
      if (row[a] == 0) continue;
      const double share = row[a] / pivot;
      for (std::size_t b = a + 1; b < n; ++b) weights[a * n + b] += share * row[b];
    }
  }
  return log_trees < 1e-6 ? 0 : log_trees;
}

}  // namespace facet
