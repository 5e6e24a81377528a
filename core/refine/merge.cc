#include "core/refine/merge.h"

#include <algorithm>

#include "kernels/scalar_math.h"

namespace facet {
namespace {

constexpr float kMergeNoise = 1.6f;
constexpr float kMergeDegrees = 30.f;
constexpr float kMaxThickness = 2.f;
constexpr float kMaxThinness = 0.5f;
constexpr float kLeastRoughness = 0.4f;
constexpr float kMostRoughness = 2.f;
constexpr float kOwnShare = 0.5f;

double Misfit(const Part& a, const Part& b) {
  const PlaneFit plane = (Moments(a.moments) += b.moments).Fit();
  double worst = 0;
  for (const Part* part : {&a, &b}) {
    if (part->normals.Along(plane.normal) < Square(CosDegrees(kMergeDegrees)) * part->normals.Trace()) return kHuge;
    const double own = Min(Eigenvalues(part->moments.Covariance()).smallest, 4 * part->NoiseVariance());
    worst = Max(worst, (part->moments.MeanSquareDistance(plane) - kOwnShare * own) / part->NoiseVariance());
  }
  return worst;
}

bool IsPlane(const Part& part, Index min_points) {
  if (part.points() < min_points) return false;
  const Spectrum<double> variance = Eigenvalues(part.moments.Covariance());
  return variance.smallest < Square(kMaxThickness) * part.NoiseVariance() &&
         variance.smallest < Square(kMaxThinness) * variance.middle && variance.middle > 1e-8 * variance.largest;
}

}  // namespace

Merged MergeCoplanar(std::vector<Part> parts, const std::vector<Contact<Seam>>& seams, Index min_points) {
  struct Pair {
    double misfit;
    Index a, b;
    auto operator<=>(const Pair&) const = default;
  };
  std::vector<Pair> pairs;
  for (const auto& seam : seams) pairs.push_back({0, seam.a, seam.b});
  Forest forest(parts.size());
  for (const double share : {0.25, 0.5, 1., 1.}) {
    const double limit = share * Square(kMergeNoise);
    for (Pair& pair : pairs) {
      const Index a = forest.Find(pair.a), b = forest.Find(pair.b);
      pair = {0, Min(a, b), Max(a, b)};
    }
    std::erase_if(pairs, [](const Pair& pair) { return pair.a == pair.b; });
    std::ranges::sort(pairs);
    pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
    for (Pair& pair : pairs) pair.misfit = Misfit(parts[pair.a], parts[pair.b]);
    std::ranges::sort(pairs);
    for (const Pair& pair : pairs) {
      if (pair.misfit > limit) break;
      const Index a = forest.Find(pair.a), b = forest.Find(pair.b);
      if (a == b || Misfit(parts[a], parts[b]) > limit) continue;
      forest.Attach(b, a);
      parts[a] += parts[b];
    }
  }
  Merged merged;
  Index count = 0;
  merged.numbers = forest.Number(
      [&](Index root) { return IsPlane(parts[root], min_points) && (merged.parts.push_back(parts[root]), true); },
      count);
  return merged;
}

std::vector<Plane> PlanesOf(const std::vector<Part>& parts) {
  std::vector<Plane> planes;
  for (const Part& part : parts) {
    const PlaneFit fit = part.moments.Fit();
    const auto roughness = static_cast<float>(std::sqrt(fit.variance.smallest / Max(part.NoiseVariance(), 1e-60)));
    planes.push_back({fit.normal.As<float>(), static_cast<float>(-Dot(fit.normal, fit.centroid)),
                      Clamp(roughness, kLeastRoughness, kMostRoughness), static_cast<float>(part.points())});
  }
  return planes;
}

}  // namespace facet
