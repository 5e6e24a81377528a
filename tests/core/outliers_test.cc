#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/outliers/spanning_trees.h"
#include "sim/scan.h"
#include "tests/core/quality.h"

namespace facet {
namespace {

std::vector<Vec3f> Ring(int count) {
  std::vector<Vec3f> points(count);
  for (int i = 0; i < count; ++i) points[i] = sim::Turn({1, 0, 0}, 2 * M_PI * i / count).As<float>();
  return points;
}

std::vector<Vec3f> Grid(int rows, int columns) {
  std::vector<Vec3f> points(rows * columns);
  for (int i = 0; i < rows * columns; ++i) points[i] = Vec3<int>{i / columns, i % columns, 1}.As<float>();
  return points;
}

// The product of the grid Laplacian's eigenvalues, which are known, over the number of vertices.
double LogTreesOfGrid(int rows, int columns) {
  double sum = -std::log(rows * columns);
  for (int i = 1; i < rows * columns; ++i) {
    const int row = i / columns, column = i % columns;
    sum += std::log(4 - 2 * std::cos(M_PI * row / rows) - 2 * std::cos(M_PI * column / columns));
  }
  return sum;
}

TEST(SpanningTrees, MatchKnownCounts) {
  for (const int n : {3, 5, 12, 60, 128}) {
    EXPECT_NEAR(LogSpanningTrees(Ring(n), 3), (n - 2) * std::log(n), 1e-6) << "Cayley, " << n;
    EXPECT_NEAR(LogSpanningTrees(Ring(n), 1.01f * Norm(Ring(n)[1] - Ring(n)[0])), std::log(n), 1e-6) << "cycle, " << n;
    EXPECT_EQ(LogSpanningTrees(Grid(1, n), 1), 0) << "chain, " << n;
  }
  EXPECT_NEAR(LogSpanningTrees(Grid(4, 4), 1), std::log(100'352), 1e-6);
  EXPECT_NEAR(LogSpanningTrees(Grid(9, 13), 1), LogTreesOfGrid(9, 13), 1e-6);
}

void Add(Points& points, const std::vector<Vec3f>& more, Vec3f at) {
  for (const Vec3f p : more) points.push_back({p.x + at.x, p.y + at.y, p.z + at.z});
}

TEST(Outliers, ComponentsAreListedStrongestFirstWithDuplicatesMerged) {
  Points points;
  Add(points, Grid(1, 9), {0, 0, 50});
  Add(points, Grid(4, 4), {0, 0, 100});
  Add(points, Grid(40, 40), {});
  Add(points, std::vector<Vec3f>(6), {9, 9, 9});
  const Result result = SegmentOnCpu(FrameOf(points), {.beta = 1.1}, {.components = true});
  ASSERT_EQ(result.components.size(), 4);
  EXPECT_EQ(result.component_count, 4);
  const auto summary = [&](int c) {
    return std::tuple(result.components[c].points, result.components[c].estimated, result.components[c].kept);
  };
  EXPECT_EQ(summary(0), std::tuple(1600, true, true));
  EXPECT_EQ(summary(1), std::tuple(16, false, false));
  EXPECT_EQ(summary(2), std::tuple(9, false, true)) << "a chain is an obstacle";
  EXPECT_EQ(summary(3), std::tuple(6, false, false));
  // For a large grid the estimate is log 4 a vertex, and the truth 1.166.
  EXPECT_NEAR(result.components[0].log_trees / LogTreesOfGrid(40, 40), std::log(4) / 1.166, 0.03);
  EXPECT_NEAR(result.components[1].log_trees, std::log(100'352), 1e-6);
  EXPECT_EQ(result.components[3].log_trees, 0);
  EXPECT_EQ(result.points.outliers, 22);
  EXPECT_EQ(SegmentOnCpu(FrameOf(points), {.outliers = OutlierMode::kOff, .beta = 1.1}).points.outliers, 0);
}

TEST(Outliers, ObjectModeKeepsTheObjectAlone) {
  for (const int object : {1500, 30'000}) {
    for (const auto& [clump, spread] : {std::pair(12, 0.02), {300, 0.004}, {300, 0.03}, {1000, 0.002}}) {
      std::mt19937 random(object + clump);
      std::normal_distribution<double> normal;
      const auto draw = [&] { return Vec3d{normal(random), normal(random), normal(random)}; };
      Points points;
      for (int i = 0; i < object; ++i) Add(points, {(Normalized(draw()) * 0.3).As<float>()}, {0, 0, 2});
      for (int c = 0; c < 8; ++c) {
        const Vec3f centre = sim::Turn({0.9, 0, 2 + 0.1 * c}, c * 0.75).As<float>();
        for (int i = 0; i < clump; ++i) Add(points, {(draw() * spread).As<float>()}, centre);
      }
      const std::vector<std::int32_t> labels = SegmentOnCpu(FrameOf(points), {.outliers = OutlierMode::kObject}).labels;
      EXPECT_LE(std::count(labels.begin(), labels.begin() + object, kOutlier), object / 200)
          << object << " " << clump << " " << spread;
      EXPECT_EQ(std::count(labels.begin() + object, labels.end(), kOutlier), 8 * clump)
          << object << " " << clump << " " << spread;
    }
  }
}

TEST(Outliers, PolesAndCablesSurvive) {
  sim::WorldBuilder builder;
  builder.AddRoom({-7, -7, 0}, {7, 7, 4});
  builder.AddPlace("start", {});
  for (int i = 0; i < 4; ++i) {
    builder.AddRod(sim::Turn({2. + i, 0, 0}, 1.5 * i), sim::Turn({2. + i, 0, 2.5}, 1.5 * i), 0.02);
    builder.AddCable(sim::Turn({2. + i, -3, 3}, 1.5 * i + 0.7), sim::Turn({2. + i, 3, 1.5}, 1.5 * i + 0.7), 0.4);
  }
  const sim::Scan scan = Capture(builder.Build(), sim::SpinningLidar(), 1);
  EXPECT_LE(Judge(scan.pieces, SegmentOnCpu(FrameOf(scan.points)).labels).curved_lost, 0.1);
}

}  // namespace
}  // namespace facet
