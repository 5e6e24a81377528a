#include "core/refine/merge.h"

#include <algorithm>

#include "core/device/parallel.h"

namespace facet {
namespace {

constexpr float kMaxMisfit = 1.3f;
constexpr double kSweepShares[] = {0.1, 0.22, 0.484, 1, 1};  // Of that, allowed in each sweep.
constexpr float kMaxThinness = 0.6f;                         // Thickness over width.
constexpr float kMaxBridgeOverLength = 2;
constexpr std::size_t kMaxBridged = 256;  // Facets; the search is quadratic.
constexpr std::size_t kTrialsWorthThreads = 500;

bool IsPlane(const Candidate& candidate, Index min_points) {
  const Spectrum<double>& variance = candidate.fit.variance;
  return candidate.part.points() >= min_points && variance.smallest < Square(kMaxThinness) * variance.middle &&
         variance.middle > 1e-8 * variance.largest;
}

// Brings the misfits up to date, and forgets which candidates have grown.
void Retry(const std::vector<Candidate>& candidates, std::vector<std::uint8_t>& grown, Trials& trials) {
  std::vector<Contact<Trial>*> stale;
  for (Contact<Trial>& trial : trials) {
    if (trial.sum.stale || grown[trial.a] || grown[trial.b]) stale.push_back(&trial);
  }
  ForEachOnHost(stale.size(), stale.size() > kTrialsWorthThreads, [&](Index i) {
    auto& [a, b, trial] = *stale[i];
    trial.misfit = Misfit(candidates[a], candidates[b], trial.seam);
    trial.stale = false;
  });
  std::ranges::fill(grown, false);
}

}  // namespace

void AddBridges(const std::vector<Candidate>& facets, Trials& trials) {
  std::vector<Index> largest(facets.size());
  std::iota(largest.begin(), largest.end(), 0);
  std::ranges::stable_sort(largest, std::greater{}, [&](Index f) { return facets[f].part.points(); });
  largest.resize(Min(largest.size(), kMaxBridged));
  for (std::size_t i = 0; i < largest.size(); ++i) {
    const Candidate& lined = facets[largest[i]];
    if (!lined.part.IsLined()) continue;
    const double squared_reach =
        Min(Square(kMaxBridgeOverLength) * lined.fit.variance.largest, Square(lined.part.reach / lined.part.points()));
    for (std::size_t j = 0; j < i; ++j) {
      const Candidate& larger = facets[largest[j]];
      const double height = Dot(lined.fit.centroid - larger.fit.centroid, larger.fit.normal);
      if (Square(height) < 100 * lined.part.NoiseVariance() &&
          lined.part.box.SquaredDistance(larger.part.box) < squared_reach) {
        trials.push_back({Min(largest[i], largest[j]), Max(largest[i], largest[j]), {}});
      }
    }
  }
}

Merged MergeCoplanar(std::vector<Candidate> candidates, Trials trials, Index min_points) {
  Forest forest(candidates.size());
  std::vector<std::uint8_t> grown(candidates.size());
  std::vector<std::pair<float, Index>> order;
  for (const double share : kSweepShares) {
    const double limit = share * kMaxMisfit;
    if (!order.empty()) PoolContacts(forest, trials);
    Retry(candidates, grown, trials);
    order.clear();
    for (Index i = 0; i < trials.size(); ++i) {
      if (trials[i].sum.misfit <= limit) order.emplace_back(trials[i].sum.misfit, i);
    }
    std::ranges::sort(order);
    for (const auto& [misfit, i] : order) {
      const Index a = forest.Find(trials[i].a), b = forest.Find(trials[i].b);
      if (a == b || ((grown[a] || grown[b]) && Misfit(candidates[a], candidates[b], trials[i].sum.seam) > limit))
        continue;
      forest.Attach(b, a);
      candidates[a] = CandidateOf(candidates[a].part += candidates[b].part);
      grown[a] = true;
    }
  }

  Merged merged;
  Index count = 0;
  merged.numbers = forest.Number([&](Index root) { return IsPlane(candidates[root], min_points); }, count);
  merged.planes.resize(count);
  for (Index p = 0; p < candidates.size(); ++p) {
    if (merged.numbers[p] == kNone || forest.Find(p) != p) continue;
    merged.planes[merged.numbers[p]] = PlaneOf(candidates[p].part, candidates[p].fit);
  }
  return merged;
}

}  // namespace facet
