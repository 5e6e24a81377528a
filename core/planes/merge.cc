#include "core/planes/merge.h"

#include <algorithm>

#include "core/device/parallel.h"

namespace facet {
namespace {

// A priority queue would refit every neighbour after every merge. Sweeps do so a few times in all: each takes the
// merges whose rise is within this share of what they save.
constexpr double kSweepShares[] = {0.1, 0.25, 0.5, 1, 1};
constexpr std::size_t kTrialsWorthThreads = 500;

// Brings the trials up to date, and forgets which facets have grown.
void Retry(const std::vector<Facet>& facets, std::vector<std::uint8_t>& grown, MergeTrials& trials) {
  std::vector<Contact<MergeTrial>*> stale;
  for (Contact<MergeTrial>& trial : trials) {
    if (trial.sum.stale || grown[trial.a] || grown[trial.b]) stale.push_back(&trial);
  }
  ForEachOnHost(stale.size(), stale.size() > kTrialsWorthThreads, [&](Index i) {
    auto& [a, b, trial] = *stale[i];
    trial.rise = RiseOnMerging(facets[a], facets[b]);
    trial.stale = false;
  });
  std::ranges::fill(grown, false);
}

}  // namespace

Merged MergeFacets(std::vector<Facet> facets, MergeTrials trials, double price) {
  Forest forest(facets.size());
  std::vector<std::uint8_t> grown(facets.size());
  std::vector<std::pair<float, Index>> order;
  const auto saving = [&](const Contact<MergeTrial>& trial) { return kBoundaryCost * trial.sum.boundary + price; };
  for (const double share : kSweepShares) {
    if (!order.empty()) PoolContacts(forest, trials);
    Retry(facets, grown, trials);
    order.clear();
    for (Index i = 0; i < trials.size(); ++i) {
      if (const double ratio = trials[i].sum.rise / saving(trials[i]); ratio < share) order.emplace_back(ratio, i);
    }
    std::ranges::sort(order);
    for (const auto& [ratio, i] : order) {
      const Index a = forest.Find(trials[i].a), b = forest.Find(trials[i].b);
      if (a == b) continue;
      const Facet both = Union(facets[a], facets[b]);
      if (both.cost - facets[a].cost - facets[b].cost >= share * saving(trials[i])) continue;
      forest.Attach(b, a);
      facets[a] = both;
      grown[a] = true;
    }
  }

  Index count = 0;
  Merged merged{forest.Number([](Index) { return true; }, count)};
  for (Index f = 0; f < facets.size(); ++f) {
    if (forest.Find(f) == f) merged.facets.push_back(facets[f]);
  }
  return merged;
}

}  // namespace facet
