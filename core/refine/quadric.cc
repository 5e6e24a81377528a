#include "core/refine/quadric.h"

#include <algorithm>

namespace facet {
namespace {

constexpr double kChance = 12;  // Chi-squared with three degrees of freedom exceeds this less than once in a hundred.
constexpr double kRidge =
    0.02;  // A term that the points leave open, like the bend between two scan lines, comes out 0.

}  // namespace

double MeanSquareSlope(const QuadricSums& sums, const Spectrum<double>& variance) {
  constexpr int kTerms = QuadricSums::kTerms;
  double m[kTerms + 1][kTerms + 1];
  for (int i = 0; i <= kTerms; ++i) std::copy_n(sums.products[i], kTerms + 1, m[i]);
  const double count = m[0][0];
  if (count <= kTerms) return 0;

  // Eliminating terms leaves in the last corner the squared residual of the fit to them.
  double about_plane = 0;
  for (int k = 0; k < kTerms; ++k) {
    if (k == 3) about_plane = m[kTerms][kTerms];
    m[k][k] += kRidge * count;
    for (int i = k + 1; i <= kTerms; ++i) {
      for (int j = k + 1; j <= kTerms; ++j) m[i][j] -= m[i][k] * m[k][j] / m[k][k];
    }
  }
  const double explained = about_plane - m[kTerms][kTerms];
  const double beyond_chance = explained - kChance * Max(m[kTerms][kTerms], 0.) / (count - kTerms);
  if (beyond_chance <= 0) return 0;
  const double vv = m[5][6] / m[5][5];
  const double uv = (m[4][6] - m[4][5] * vv) / m[4][4];
  const double uu = (m[3][6] - m[3][4] * uv - m[3][5] * vv) / m[3][3];
  return beyond_chance / explained * variance.smallest *
         ((4 * uu * uu + uv * uv) / Max(variance.largest, 1e-60) +
          (4 * vv * vv + uv * uv) / Max(variance.middle, 1e-60));
}

}  // namespace facet
