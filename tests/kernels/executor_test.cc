#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "kernels/executor/algorithms.h"
#include "kernels/spatial/hilbert.h"
#include "kernels/spatial/nearest.h"
#include "kernels/spatial/union_find.h"
#include "tests/kernels/executor_fixture.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr Index kSizes[] = {0, 1, 17, 256, 257, 1000, 2049, 70'001, 600'000};

template <class T>
std::vector<T> RandomBits(Index size, int bits) {
  std::mt19937_64 random(size + bits);
  std::vector<T> values(size);
  for (T& value : values) value = random() >> (64 - bits);
  return values;
}

template <class Key>
void ExpectStableSort(Executor& executor, Index size, int bits) {
  const std::vector<Key> keys = RandomBits<Key>(size, bits);
  std::vector<Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  const auto device_keys = executor.Upload(keys);
  const auto device_order = executor.Upload(order);
  executor.SortByKey(device_keys, device_order, bits);
  std::ranges::stable_sort(order, {}, [&](Index i) { return keys[i]; });
  EXPECT_EQ(executor.Download(device_order), order) << size << " keys of " << bits << " bits";
  EXPECT_TRUE(std::ranges::is_sorted(executor.Download(device_keys)));
}

EXECUTOR_TEST(SortsAsAStableSortDoes) {
  for (const Index size : kSizes) {
    for (const int bits : {1, 7, 13, 31}) ExpectStableSort<Index>(executor, size, bits);
    for (const int bits : {3, 20, 64}) ExpectStableSort<std::uint64_t>(executor, size, bits);
  }
}

EXECUTOR_TEST(ScansAndSelects) {
  for (const Index size : kSizes) {
    std::vector<Index> values = RandomBits<Index>(size, 3), odd;
    const auto device_values = executor.Upload(values);
    for (Index i = 0; i < size; ++i) {
      if (values[i] % 2) odd.push_back(i);
    }
    EXPECT_EQ(executor.Download(Select(executor, size, [=] FACET_KERNEL(Index i) { return device_values[i] % 2; })),
              odd);
    const Layout layout = LayOut(executor, size, [=] FACET_KERNEL(Index i) { return device_values[i]; });
    values.push_back(0);
    std::exclusive_scan(values.begin(), values.end(), values.begin(), 0u);
    EXPECT_EQ(executor.Download(layout.begin), values);
    EXPECT_EQ(layout.total, values.back());
  }
}

EXECUTOR_TEST(SumsGroupsOfAnySize) {
  for (const Index size : {0u, 5u, 3000u, 300'000u}) {
    // Group sizes fall by halves, some groups are empty, and the commonest key is in none.
    std::vector<Index> keys = RandomBits<Index>(size, 32);
    std::vector<std::uint64_t> expected(40);
    for (Index i = 0; i < size; ++i) {
      keys[i] = std::countr_zero(keys[i]) - 1;
      if (keys[i] != kNone) expected[keys[i]] += i;
    }
    const auto device_keys = executor.Upload(keys);
    const Groups groups = GroupBy(executor, size, 40, [=] FACET_KERNEL(Index i) { return device_keys[i]; });
    const auto sums = SumGroups<std::uint64_t>(
        executor, groups,
        [=] FACET_KERNEL(std::uint64_t & sum, Index g, Index i) { sum += device_keys[i] == g ? i : 0; });
    EXPECT_EQ(executor.Download(sums), expected);
  }
}

EXECUTOR_TEST(VisitsEachItemWithItsStretch) {
  std::vector<Index> begin, expected;
  for (const Index bits : RandomBits<Index>(500, 10)) {
    begin.push_back(expected.size());
    expected.resize(expected.size() + (bits >> bits % 11) * (bits % 3), begin.size() - 1);
  }
  const auto visited = Fill(executor, executor.Scratch<Index>(expected.size()), kNone);
  ForEachInStretches(executor, executor.Upload(begin), visited.size(),
                     [=] FACET_KERNEL(Index g, Index i) { visited[i] = g; });
  EXPECT_EQ(executor.Download(visited), expected);
}

EXECUTOR_TEST(UnionFindMatchesLabelSpreading) {
  constexpr Index kCount = 1 << 14;
  const std::vector<Index> ends = RandomBits<Index>(kCount, 14);
  std::vector<Index> least(kCount);
  std::iota(least.begin(), least.end(), 0);
  for (std::vector<Index> before; before != least;) {
    before = least;
    for (Index e = 0; e < kCount; e += 2) least[ends[e]] = least[ends[e + 1]] = Min(least[ends[e]], least[ends[e + 1]]);
  }
  std::map<Index, Index> numbers;
  for (Index& set : least) set = numbers.try_emplace(set, numbers.size()).first->second;

  const UnionFind sets = NewUnionFind(executor, kCount);
  const auto device_ends = executor.Upload(ends);
  executor.ForEachHeavy(kCount / 2,
                        [=] FACET_KERNEL(Index e) { sets.Join(device_ends[2 * e], device_ends[2 * e + 1]); });
  const auto set_of = executor.Scratch<Index>(kCount);
  EXPECT_EQ(NumberSets(executor, sets, set_of), numbers.size());
  EXPECT_EQ(executor.Download(set_of), least);
}

EXECUTOR_TEST(HilbertCurveStepsToAnAdjacentCell) {
  const auto table = executor.Upload(HilbertTable());
  for (const Index corner : {0u, 0x155540u}) {
    const auto keys = executor.Download(Tabulate<std::uint64_t>(executor, 1 << 15, [=] FACET_KERNEL(Index i) {
      return HilbertKey(table, corner + (i >> 10), corner / 2 + (i >> 5 & 31), i & 31);
    }));
    std::vector<int> cells(keys.size());
    std::iota(cells.begin(), cells.end(), 0);
    std::ranges::sort(cells, {}, [&](int i) { return keys[i]; });
    for (std::size_t i = 1; i < cells.size(); ++i) {
      const int a = cells[i - 1], b = cells[i];
      ASSERT_EQ(keys[b], keys[a] + 1);
      ASSERT_EQ(
          std::abs((a >> 10) - (b >> 10)) + std::abs((a >> 5 & 31) - (b >> 5 & 31)) + std::abs((a & 31) - (b & 31)), 1);
    }
  }
}

// On a coarse grid, so that many distances tie, and in no order, so that the boxes overlap.
EXECUTOR_TEST(NeighboursMatchBruteForce) {
  for (const Index size : {1u, 2u, 16u, 17u, 65u, 257u, 1500u, 4200u}) {
    std::vector<Vec3f> points;
    for (const Index bits : RandomBits<Index>(size, 12))
      points.push_back(Vec3<Index>{bits >> 8, bits >> 4 & 15, bits & 15}.As<float>());
    points.back().x = 1e4f;
    const BoxTree tree = BuildBoxTree(executor, executor.Upload(points));
    const auto neighbours = executor.Scratch<Neighbours>(size);
    FindNeighbours(executor, tree, kNearest, neighbours);
    const std::vector<Neighbours> found = executor.Download(neighbours);
    const auto last_alone = executor.Download(Tabulate<Index>(
        executor, size, [=] FACET_KERNEL(Index i) { return Nearest<1>(tree, i).index(kNearest - 1, 0); }));
    for (Index i = 0; i < size; ++i) {
      std::vector<Index> expected(size);
      std::iota(expected.begin(), expected.end(), 0);
      std::erase(expected, i);
      std::ranges::stable_sort(expected, {}, [&](Index j) { return SquaredNorm(points[j] - points[i]); });
      expected.resize(kNearest, i);
      ASSERT_EQ(std::vector(found[i].of, found[i].of + kNearest), expected) << i << " of " << size;
      ASSERT_EQ(last_alone[i], size > kNearest ? expected.back() : kNone);
    }
  }
}

#ifdef FACET_GPU
// A build for an older GPU passes every other test without trying what the image does on this one.
EXECUTOR_TEST(LaunchesOverlapWhereTheGpuCan) {
  if (!std::getenv("FACET_REQUIRE_GPU")) GTEST_SKIP() << "only a release's architectures need to";
  cudaDeviceProp properties{};
  Check(cudaGetDeviceProperties(&properties, 0));
  EXPECT_EQ(executor.overlaps_launches(), properties.major >= 9);
}
#endif

}  // namespace
}  // namespace facet::FACET_BACKEND
