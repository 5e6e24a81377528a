#include "core/sampling/samples.h"

#include "kernels/executor/algorithms.h"
#include "kernels/executor/atomic.h"
#include "kernels/spatial/hilbert.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr Index kMaxFlatPoints = 32;
constexpr Index kFewFlatPoints = 12;  // The limit in a small cloud, whose planes have few points to spare.
constexpr Index kSamplesAffordable = 4096;
constexpr Index kMinFlatPoints = 6;
constexpr float kMaxJump = 2.f;  // Over beta.
constexpr float kFlatOverNoise = 1.5f;
constexpr float kMaxCellOverScale = 0.6f;

// The octree that the curve's keys imply, halving one axis at a time.
struct Cells {
  Cloud cloud;

  // How many low bits differ among the points from `first` to `last`; 0 if the curve cannot tell them apart.
  FACET_KERNEL int Height(Index first, Index last) const { return BitWidth(cloud.keys[first] ^ cloud.keys[last]); }

  // The cube root of the volume of a cell of that height.
  FACET_KERNEL float Size(int height) const {
    const float thirds = height % 3 == 0 ? 1 : height % 3 == 1 ? 1.259921f : 1.587401f;
    return cloud.side * thirds * BitCast<float>((127 + height / 3 - kCurveLevels) << 23);
  }

  // Where the upper half of the least cell that holds `first` and `last` starts.
  FACET_KERNEL Index Split(Index first, Index last, int height) const {
    return first + LowerBound(cloud.keys.Slice(first, last - first), cloud.keys[last] >> (height - 1) << (height - 1));
  }
};

struct Spread {
  Vec3f mean;
  Symmetric3<float> covariance;
};

FACET_KERNEL Spread SpreadOf(Span<Vec3f> points) {
  Vec3f sum;
  Symmetric3<float> squares;
  for (Index i = 1; i < points.size(); ++i) {
    const Vec3f offset = points[i] - points[0];
    sum += offset;
    squares += Symmetric3<float>::Outer(offset);
  }
  const float share = 1 / static_cast<float>(points.size());
  return {points[0] + sum * share, squares * share - Symmetric3<float>::Outer(sum * share)};
}

// Flat within the noise, with no wide gap and no point far from both of those beside it.
FACET_KERNEL bool IsFlat(Span<Vec3f> points, const Lengths& lengths) {
  if (points.size() < kMinFlatPoints) return false;
  const auto count = static_cast<float>(points.size());
  const Spectrum<float> variance = Eigenvalues(SpreadOf(points).covariance);
  if (variance.smallest * count > Square(kFlatOverNoise * lengths.noise) * (count - 3)) return false;
  bool gap_before = true;
  for (Index i = 1; i < points.size(); ++i) {
    const float squared_step = SquaredNorm(points[i] - points[i - 1]);
    const bool gap = squared_step > Square(lengths.beta);
    if ((gap && gap_before) || squared_step > Square(kMaxJump * lengths.beta)) return false;
    gap_before = gap;
  }
  return !gap_before;
}

}  // namespace

Samples SampleCloud(Executor& executor, const Cloud& cloud, const Survey& survey, Span<std::int32_t> apart) {
  const ScratchScope scope(executor);
  const Index count = cloud.size();
  const Index most = Clamp(count / kSamplesAffordable, kFewFlatPoints, kMaxFlatPoints);
  const Cells cells{cloud};
  const float largest = survey.scale ? kMaxCellOverScale * *survey.scale : kHuge;
  const auto starts = Tabulate<Index>(executor, count + 1, [=] FACET_KERNEL(Index i) {
    return i == 0 || i == count || (!apart.empty() && apart[i] != apart[i - 1]);
  });

  // A cell that holds a whole window of points is too full to be one sample.
  executor.ForEach(count - Min(count, most), [=] FACET_KERNEL(Index first) {
    const Index last = first + most;
    const int height = cells.Height(first, last);
    const bool split_seen = first > 0 && cells.Height(first - 1, last) == cells.Height(first, last - 1);
    if (height == 0 || split_seen) return;
    const Index split = cells.Split(first, last, height);
    if (cells.Size(height - 1) >= survey.At(split, cloud.points[split]).cell) AtomicStore(starts[split], 1u);
  });

  const auto blocks = Select(executor, count + 1, [=] FACET_KERNEL(Index i) { return starts[i] != 0; });
  executor.ForEachHeavy(blocks.size() - 1, [=] FACET_KERNEL(Index block) {
    const Index block_end = blocks[block + 1];
    if (block_end - blocks[block] > most) return;
    for (Index first = blocks[block], end = block_end; first < block_end;) {
      const Lengths& lengths = survey.At(first, cloud.points[first]);
      const int height = cells.Height(first, end - 1);
      if (height == 0 || cells.Size(height - 1) < lengths.cell ||
          (cells.Size(height) <= largest && IsFlat(cloud.points.Slice(first, end - first), lengths))) {
        first = end;
        for (++end; end < block_end && !starts[end];) ++end;
      } else {
        end = cells.Split(first, end - 1, height);
        starts[end] = 1;
      }
    }
  });

  const auto firsts = Select(executor, count + 1, [=] FACET_KERNEL(Index i) { return starts[i] != 0; });
  const Index size = firsts.size() - 1;
  const Samples samples{executor.Allocate<Index>(size + 1), executor.Allocate<Vec3f>(size),
                        executor.Allocate<Symmetric3<float>>(size), executor.Allocate<Lengths>(size)};
  executor.ForEach(size + 1, [=] FACET_KERNEL(Index s) {
    samples.first_point[s] = firsts[s];
    if (s == size) return;
    const Spread spread = SpreadOf(cloud.points.Slice(firsts[s], firsts[s + 1] - firsts[s]));
    samples.positions[s] = spread.mean;
    samples.covariances[s] = spread.covariance;
    samples.lengths[s] = survey.At(firsts[s], spread.mean);
  });
  return samples;
}

}  // namespace facet::FACET_BACKEND
