#include <gtest/gtest.h>

#include <map>

#include "sim/scenes/parts.h"
#include "tests/core/quality.h"

namespace facet {
namespace {

sim::Scan Scanned(const std::string& name, std::uint64_t seed) {
  const std::vector<sim::NamedScene> all = sim::AllScenes();
  return all.at(std::ranges::find(all, name, &sim::NamedScene::name) - all.begin()).make(seed).scan;
}

struct Floor {
  std::string scene;
  double least_panoptic;
};

class EachFlaw : public testing::TestWithParam<Floor> {};

INSTANTIATE_TEST_SUITE_P(Planes, EachFlaw,
                         testing::Values(Floor{"flying_pixels", 0.8}, Floor{"heavy_snow", 0.8}, Floor{"low_gable", 0.9},
                                         Floor{"low_kerb", 0.85}, Floor{"still_lidar", 0.95}, Floor{"thin_board", 0.95},
                                         Floor{"uneven_mesh", 0.8}, Floor{"wavy_stereo", 0.9},
                                         Floor{"kinect_table", 0.85}, Floor{"repeated_sweeps", 0.8},
                                         Floor{"biased_beams", 0.75}, Floor{"voxel_map", 0.75},
                                         Floor{"door_in_wall", 0.75}),
                         [](const auto& info) { return info.param.scene; });

TEST_P(EachFlaw, LeavesThePlanesWhole) {
  constexpr int kSeeds = 3;
  double mean = 0;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const sim::Scan scan = Scanned(GetParam().scene, seed);
    mean += Judge(scan.pieces, SegmentOnCpu(FrameOf(scan.points)).labels).panoptic / kSeeds;
  }
  EXPECT_GE(mean, GetParam().least_panoptic);
}

TEST(Planes, ALaserScanHasNoneAndSaysWhy) {
  const Result result = SegmentOnCpu(FrameOf(Scanned("laser_2d", 1).points));
  EXPECT_TRUE(result.regions.empty());
  ASSERT_EQ(result.notes.size(), 1);
  EXPECT_NE(result.notes[0].find("2D laser scan"), std::string::npos);
}

TEST(Planes, AFlawlessFloorIsNoLaserScan) {
  sim::WorldBuilder builder;
  builder.AddFace({-2, -2, 0}, sim::kX * 4, sim::kY * 4);
  EXPECT_EQ(SegmentOnCpu(FrameOf(SampleFaces(builder.Build(), 200, 0, 1).points)).regions.size(), 1);
}

TEST(Planes, FoliageIsClutter) {
  const sim::Scan scan = Scanned("leafy_street", 1);
  const Result result = SegmentOnCpu(FrameOf(scan.points));
  std::map<RegionKind, double> leaves;
  const auto all = static_cast<double>(std::ranges::count(scan.labels, sim::kFoliage));
  for (std::size_t i = 0; i < scan.labels.size(); ++i) {
    if (scan.labels[i] == sim::kFoliage && result.labels[i] > 0)
      leaves[result.regions[result.labels[i] - 1].kind] += 1 / all;
  }
  EXPECT_GT(leaves[RegionKind::kClutter], 0.7);
  EXPECT_LT(CoverOf(result, [&](std::size_t i) { return scan.labels[i] == sim::kFoliage; }).planar_share, 0.05);
  EXPECT_LE(std::ranges::count(result.regions, RegionKind::kClutter, &Region::kind), 28) << "there are 28 plants";
}

TEST(Planes, AnUndulatingRoadIsOneLevelRegionThatEndsAtItsKerb) {
  sim::Random random(1);
  Points points;
  constexpr double kKerbAt = 3, kKerb = 0.1;
  while (points.size() < 60'000) {
    const double x = random.Uniform(-20, 20), y = random.Uniform(-3, 5);
    const double z = 0.15 * std::sin(x / 2.5) + (y > kKerbAt ? kKerb : 0) + random.Normal() * 0.01;
    points.push_back({static_cast<float>(x + 100), static_cast<float>(y), static_cast<float>(z)});
  }
  const Result result = SegmentOnCpu(FrameOf(points));
  const Cover road = CoverOf(result, [&](std::size_t i) { return points[i][1] < kKerbAt; });
  const Cover pavement = CoverOf(result, [&](std::size_t i) { return points[i][1] > kKerbAt; });
  EXPECT_GT(road.share, 0.98);
  EXPECT_GT(pavement.share, 0.98);
  EXPECT_NE(road.region, pavement.region);
  EXPECT_FALSE(result.regions.at(road.region - 1).planar);
  EXPECT_EQ(result.regions.at(road.region - 1).kind, RegionKind::kLevel);
}

}  // namespace
}  // namespace facet
