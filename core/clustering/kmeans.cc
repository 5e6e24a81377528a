#include "core/clustering/kmeans.h"

#include <algorithm>
#include <numeric>

#include "kernels/math/moments.h"
#include "kernels/math/scalar_math.h"

namespace facet {
namespace {

constexpr float kLeastSeparation = 3.f;
constexpr float kMaxSplit = 0.55f;  // Radians.
constexpr int kMaxRounds = 8;
constexpr float kSameDirection = 1e-5f;  // As a squared sine.

// Each direction's nearest centre so far.
class Assignment {
 public:
  explicit Assignment(const std::vector<Vec3f>& directions)
      : squared_sines(directions.size(), 2), centres(directions.size()) {
    for (const Vec3f d : directions) x_.push_back(d.x), y_.push_back(d.y), z_.push_back(d.z);
  }

  void Offer(Index word, Vec3f centre) {
    FACET_SIMD()
    for (std::size_t i = 0; i < x_.size(); ++i) {
      const float squared_sine = Max(1 - Square(x_[i] * centre.x + y_[i] * centre.y + z_[i] * centre.z), 0.f);
      const Index nearer = squared_sine < squared_sines[i] ? ~0u : 0u;
      centres[i] = (word & nearer) | (centres[i] & ~nearer);
      squared_sines[i] = Min(squared_sines[i], squared_sine);
    }
  }

  std::vector<float> squared_sines;
  std::vector<Index> centres;

 private:
  std::vector<float> x_, y_, z_;
};

// With more words than the scene has directions, k-means cuts one direction's scatter into several, and a wall with it.
// Two such words are no further apart than their members are spread, and become one.
std::vector<Vec3f> WithoutSplitModes(const std::vector<Vec3f>& centres, const std::vector<Vec3f>& directions,
                                     const std::vector<Index>& words) {
  std::vector<Moments> members(centres.size());
  for (std::size_t i = 0; i < directions.size(); ++i) {
    members[words[i]].Add((directions[i] * std::copysign(1.f, Dot(directions[i], centres[words[i]]))).As<double>());
  }
  std::ranges::stable_sort(members, std::greater{}, &Moments::weight);
  std::vector<Moments> modes;
  for (Moments word : members) {
    const auto same = std::ranges::find_if(modes, [&](const Moments& mode) {
      if (Dot(word.sum, mode.sum) < 0) word.sum = -word.sum;
      const Vec3d apart = word.Mean() - mode.Mean();
      const auto spread = [&](const Moments& m) { return std::sqrt(Max(m.Covariance().Along(Normalized(apart)), 0.)); };
      return Norm(apart) < Min<double>(kLeastSeparation * (spread(word) + spread(mode)), kMaxSplit);
    });
    if (same != modes.end()) {
      *same += word;
    } else if (word.weight > 0) {
      modes.push_back(word);
    }
  }
  std::vector<Vec3f> kept;
  kept.reserve(modes.size());
  for (const Moments& mode : modes) kept.push_back(Normalized(mode.sum).As<float>());
  return kept;
}

}  // namespace

std::vector<Vec3f> ClusterDirections(const std::vector<Vec3f>& directions, Index count, std::uint64_t seed,
                                     bool join_split) {
  Assignment nearest(directions);
  std::vector<Vec3f> centres;
  std::vector<float> cumulative(directions.size());
  while (centres.size() < count && !directions.empty() && std::ranges::max(nearest.squared_sines) > kSameDirection) {
    std::partial_sum(nearest.squared_sines.begin(), nearest.squared_sines.end(), cumulative.begin());
    const float draw = cumulative.back() * static_cast<float>(Hash(Hash(seed) + centres.size()) >> 41) * 0x1p-23f;
    centres.push_back(
        directions[std::upper_bound(cumulative.begin(), cumulative.end() - 1, draw) - cumulative.begin()]);
    nearest.Offer(centres.size() - 1, centres.back());
  }

  for (int round = 0; round < kMaxRounds; ++round) {
    std::vector<Vec3f> sums(centres.size());
    for (std::size_t i = 0; i < directions.size(); ++i) {
      const Index word = nearest.centres[i];
      sums[word] += directions[i] * std::copysign(1.f, Dot(directions[i], centres[word]));
    }
    const std::vector<Index> before = nearest.centres;
    std::ranges::fill(nearest.squared_sines, 2);
    for (Index word = 0; word < centres.size(); ++word) {
      if (SquaredNorm(sums[word]) > 0) centres[word] = Normalized(sums[word]);
      nearest.Offer(word, centres[word]);
    }
    if (nearest.centres == before) break;
  }
  return join_split ? WithoutSplitModes(centres, directions, nearest.centres) : centres;
}

}  // namespace facet
