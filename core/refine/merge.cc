#include "core/refine/merge.h"

#include <algorithm>

#include "kernels/scalar_math.h"

namespace facet {
namespace {

constexpr float kMaxMisfit = 1.3f;
constexpr double kSweepShares[] = {0.1, 0.22, 0.484, 1, 1};  // Of that, allowed in each sweep.
constexpr float kMaxDegrees = 28;                            // Between a part's normals and the joint plane's.
constexpr float kMaxThinness = 0.6f;                         // Thickness over width.
constexpr float kMaxOwnOverNoise = 2.25f;
constexpr float kMaxOwnOverLarger = 3;
constexpr float kMingledRoom = 2;
constexpr float kMaxBridgeOverLength = 2;
constexpr std::size_t kMaxBridged = 256;  // Facets; the search is quadratic.

// A part with what each of its many trials would otherwise work out again.
struct Candidate {
  Part part;
  Symmetric3<double> covariance;
  PlaneFit fit;
  double own = 0;       // The variance about its own plane, as far as noise can account for it.
  double variance = 0;  // What its points' distances are judged by.

  explicit Candidate(const Part& sums) : part(sums), covariance(sums.moments.Covariance()), fit(sums.moments.Fit()) {
    variance = Clamp(fit.variance.smallest, part.NoiseVariance(), Square(kMaxOwnOverNoise) * part.NoiseVariance());
    own = Min(fit.variance.smallest, variance);
  }
};

// How much further the worse of two parts lies from their common plane than from its own, in variances. Parts that are
// mingled get more room: they are slices of one noisy surface.
double Misfit(const Candidate& a, const Candidate& b, const Seam& seam) {
  if (!MayContinue(a.part, b.part, seam)) return kHuge;
  const bool a_larger = a.part.points() >= b.part.points();
  const Candidate &large = a_larger ? a : b, &small = a_larger ? b : a;
  const auto misfit = [&](const Candidate& side, const PlaneFit& plane, double variance) -> double {
    if (side.part.normals.Along(plane.normal) < Square(CosDegrees(kMaxDegrees)) * side.part.normals.Trace())
      return kHuge;
    const double off =
        side.covariance.Along(plane.normal) + Square(Dot(side.fit.centroid - plane.centroid, plane.normal));
    return (off - side.own) / (variance * (1 + kMingledRoom * Min(seam.points / side.part.points(), 1.)));
  };
  // Clutter, whose noise is measured high, must not sink into a large, clean plane beside it.
  const double small_variance = large.part.points() > 4 * small.part.points()
                                    ? Min(small.variance, Square(kMaxOwnOverLarger) * large.variance)
                                    : small.variance;
  if (large.part.points() > 200 * small.part.points() && !large.part.IsLined())
    return misfit(small, large.fit, small_variance);
  const PlaneFit plane = (Moments(a.part.moments) += b.part.moments).Fit();
  return Max(misfit(small, plane, small_variance), misfit(large, plane, large.variance));
}

bool IsPlane(const Candidate& candidate, Index min_points) {
  const Spectrum<double>& variance = candidate.fit.variance;
  return candidate.part.points() >= min_points && variance.smallest < Square(kMaxThinness) * variance.middle &&
         variance.middle > 1e-8 * variance.largest;
}

}  // namespace

void AddBridges(const std::vector<Part>& facets, std::vector<Contact<Seam>>& seams) {
  std::vector<Index> largest(facets.size());
  std::iota(largest.begin(), largest.end(), 0);
  std::ranges::stable_sort(largest, std::greater{}, [&](Index f) { return facets[f].points(); });
  largest.resize(Min(largest.size(), kMaxBridged));
  std::vector<PlaneFit> fits;
  fits.reserve(largest.size());
  for (const Index f : largest) fits.push_back(facets[f].moments.Fit());
  for (std::size_t i = 0; i < largest.size(); ++i) {
    const Part& lined = facets[largest[i]];
    if (!lined.IsLined()) continue;
    const double squared_reach =
        Min(Square(kMaxBridgeOverLength) * fits[i].variance.largest, Square(lined.reach / lined.points()));
    for (std::size_t j = 0; j < i; ++j) {
      const double height = Dot(fits[i].centroid - fits[j].centroid, fits[j].normal);
      if (Square(height) < 100 * lined.NoiseVariance() &&
          lined.box.SquaredDistance(facets[largest[j]].box) < squared_reach) {
        seams.push_back({Min(largest[i], largest[j]), Max(largest[i], largest[j]), {}});
      }
    }
  }
}

Merged MergeCoplanar(const std::vector<Part>& parts, std::vector<Contact<Seam>> seams, Index min_points) {
  std::vector<Candidate> candidates(parts.begin(), parts.end());
  Forest forest(parts.size());
  std::vector<std::pair<float, Index>> order;
  for (const double share : kSweepShares) {
    const double limit = share * kMaxMisfit;
    order.clear();
    for (Index i = 0; i < seams.size(); ++i) {
      const double misfit = Misfit(candidates[seams[i].a], candidates[seams[i].b], seams[i].sum);
      if (misfit <= limit) order.emplace_back(misfit, i);
    }
    std::ranges::sort(order);
    for (const auto& [misfit, i] : order) {
      const Index a = forest.Find(seams[i].a), b = forest.Find(seams[i].b);
      if (a == b || Misfit(candidates[a], candidates[b], seams[i].sum) > limit) continue;
      forest.Attach(b, a);
      candidates[a] = Candidate(candidates[a].part += candidates[b].part);
    }
    if (!order.empty()) PoolContacts(forest, seams);
  }

  Merged merged;
  Index count = 0;
  merged.numbers = forest.Number([&](Index root) { return IsPlane(candidates[root], min_points); }, count);
  merged.parts.resize(count);
  for (Index p = 0; p < parts.size(); ++p) {
    if (merged.numbers[p] != kNone && forest.Find(p) == p) merged.parts[merged.numbers[p]] = candidates[p].part;
  }
  return merged;
}

}  // namespace facet
