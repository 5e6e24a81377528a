#include "core/score/score.h"

#include "kernels/math/scalar_math.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr Index kLargestExact = 32;
constexpr Index kPairsDrawn = 2;  // For each sample of a large region.

// Over a region's samples, of the mean log distance from each to its partners.
struct Sums {
  double samples = 0, means = 0, squared_differences = 0;

  FACET_HD void operator+=(const Sums& other) {
    samples += other.samples, means += other.means, squared_differences += other.squared_differences;
  }
};

}  // namespace

Score ScoreRegions(Executor& executor, Span<Vec3f> positions, Partition regions, const Options& options) {
  const ScratchScope scope(executor);
  const Groups groups = MembersOf(executor, regions);
  const std::uint64_t seed = Hash(options.seed);
  const auto sums = SumGroups<Sums>(executor, groups, [=] FACET_KERNEL(Sums & sum, Index region, Index s) {
    const Span<Index> members = groups[region];
    const Index others = members.size() - 1;
    // The partners are the members but for s, whose place the last one takes.
    const auto log_distance = [&](Index partner) {
      const Index other = members[partner] == s ? members[others] : members[partner];
      return Log(Max<double>(SquaredNorm(positions[other] - positions[s]), 1e-60)) / 2;
    };
    if (members.size() <= kLargestExact) {
      double total = 0;
      for (Index partner = 0; partner < others; ++partner) total += log_distance(partner);
      sum += {1, total / Max(others, 1u), 0};
    } else {
      const std::uint64_t draw = Hash(seed + s);
      const double first = log_distance((draw >> 32) * others >> 32);
      const double second = log_distance((draw & 0xffffffff) * others >> 32);
      sum += {1, (first + second) / kPairsDrawn, Square(first - second)};
    }
  });

  Sums all;
  Score score;
  for (const Sums& region : executor.Download(sums)) {
    all += region;
    if (region.samples > 1) all.means += region.samples * Log(MetresPer(options.unit));
    score.regions += region.samples > 0;
  }
  score.samples = static_cast<Index>(all.samples);
  score.nic = 3 * all.means / Max(all.samples, 1.);
  score.aic = score.nic + options.psi * score.regions;
  // The variance of the mean of two draws is a quarter of their expected squared difference.
  score.standard_error = 3 * std::sqrt(all.squared_differences / 4) / Max(all.samples, 1.);
  return score;
}

}  // namespace facet::FACET_BACKEND
