// Each flaw is measured from the points alone, in a world whose true ranges have a formula.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "sim/scan.h"
#include "tests/sim/points.h"

namespace facet::sim {
namespace {

constexpr int kRows = 240, kColumns = 320;
constexpr double kFocal = 300;

// It fills a level camera's view, so the true depth of every pixel is x.
WorldBuilder WallAt(double x) {
  WorldBuilder builder;
  builder.AddFace({x, -50, -50}, kZ * 100, kY * 100);
  return builder;
}

Scan FromOrigin(const WorldBuilder& builder, const Sensor& sensor) {
  return Capture(builder.BuildWithHiddenFaces(), sensor, Pose{}, 1);
}

std::vector<double> DepthErrors(const Sensor& camera, double x) {
  std::vector<double> errors;
  for (const auto& point : FromOrigin(WallAt(x), camera).points) errors.push_back(point[0] - x);
  return errors;
}

double Correlation(const std::vector<double>& image, int down, int across) {
  std::vector<double> products;
  for (int r = 0; r + down < kRows; ++r) {
    for (int c = 0; c + across < kColumns; ++c) {
      products.push_back(image[r * kColumns + c] * image[(r + down) * kColumns + c + across]);
    }
  }
  return Mean(products) / Square(Rms(image));
}

// The sensor stands at the centre of a 10 m cube.
WorldBuilder Cube() {
  WorldBuilder builder;
  builder.AddRoom({-5, -5, -5}, {5, 5, 5});
  return builder;
}

double RangeErrorInCube(Vec3d p) { return Norm(p) * (1 - 5 / std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)})); }

TEST(DepthError, FallsToOneOverEAtTwiceTheCorrelationInBothDirections) {
  Sensor camera = IdealCamera(kRows, kColumns, kFocal, 0);
  camera.depth_noise = 0.01;
  EXPECT_NEAR(Correlation(DepthErrors(camera, 2), 0, 1), 0, 0.02);
  for (int pixels : {1, 3}) {
    camera.correlation = pixels;
    const std::vector<double> errors = DepthErrors(camera, 2);
    EXPECT_NEAR(Rms(errors), 0.01, 0.0002);
    EXPECT_NEAR(Correlation(errors, 0, 2 * pixels), std::exp(-1), 0.06);
    EXPECT_NEAR(Correlation(errors, 2 * pixels, 0), std::exp(-1), 0.06);
    EXPECT_NEAR(Correlation(errors, 0, 8 * pixels), 0, 0.08);
  }
}

TEST(DepthError, OfDisparityGrowsWithDepthSquared) {
  Sensor camera = IdealCamera(kRows, kColumns, kFocal, 0);
  camera.disparity_noise = 0.004;
  EXPECT_NEAR(Rms(DepthErrors(camera, 1)), 0.004, 0.0001);
  EXPECT_NEAR(Rms(DepthErrors(camera, 3)), 0.036, 0.001);
}

TEST(DepthError, ComesInSteps) {
  const auto steps = [](Sensor camera, double x) {
    camera.depth_noise = 0.03;
    std::vector<double> errors = DepthErrors(camera, x), gaps;
    std::ranges::sort(errors);
    for (std::size_t i = errors.size() / 10; i < errors.size() * 9 / 10; ++i) {
      if (errors[i + 1] - errors[i] > 1e-5) gaps.push_back(errors[i + 1] - errors[i]);
    }
    return Mean(gaps);
  };
  Sensor kinect = IdealCamera(kRows, kColumns, kFocal, 0), rounded = kinect;
  kinect.disparity_step = 0.00285;
  rounded.depth_step = 0.005;
  EXPECT_NEAR(steps(kinect, 1), 0.00285, 0.0001);
  EXPECT_NEAR(steps(kinect, 3), 0.0257, 0.001);
  EXPECT_NEAR(steps(rounded, 1), 0.005, 1e-5);
  EXPECT_NEAR(steps(rounded, 3), 0.005, 1e-5);
}

TEST(FlyingPixels, FollowTheErrorFunctionAcrossAnEdgeAndAreOutliers) {
  WorldBuilder builder = WallAt(3);
  builder.AddFace({2, 0, -50}, kZ * 100, kY * 50);  // Covers the left half.
  Sensor camera = IdealCamera(kRows, kColumns, kFocal, 0);
  camera.edge_blur = 2;
  const Scan scan = FromOrigin(builder, camera);
  ASSERT_EQ(scan.points.size(), kRows * kColumns);
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const double from_edge = i % kColumns + 0.5 - kColumns / 2., depth = scan.points[i][0];
    ASSERT_NEAR(depth, 2.5 + std::erf(from_edge / (2 * std::sqrt(2))) / 2, 0.005);
    ASSERT_EQ(scan.pieces[i] == kOutlier, depth > 2.03 && depth < 2.97);
  }
  EXPECT_EQ(std::ranges::count(scan.pieces, kOutlier), 8 * kRows);
}

TEST(BeamBias, InRangeIsTheSameAllAroundAndInEverySweep) {
  Sensor lidar = IdealLidar(256, -30, 30, 50);
  lidar.beam_range_bias = 0.02;
  lidar.sweeps = 2;
  const Scan scan = FromOrigin(Cube(), lidar);
  ASSERT_EQ(scan.points.size(), 2 * 256 * 50);
  std::vector<double> biases;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const double error = RangeErrorInCube(AsVec(scan.points[i]));
    const std::size_t beam = i / 50 % 256;
    if (beam == biases.size()) biases.push_back(error);
    ASSERT_NEAR(error, biases[beam], 1e-5);
  }
  EXPECT_NEAR(Rms(biases), 0.02, 0.003);
}

TEST(BeamBias, InElevationLiftsOrSinksEachRingOnTheFloor) {
  WorldBuilder floor;
  floor.AddFace({-50, -50, -1}, kX * 100, kY * 100);
  Sensor lidar = IdealLidar(256, -40, -10, 4);
  lidar.beam_elevation_bias_degrees = 0.2;
  std::vector<double> tilts;
  for (const auto& point : FromOrigin(floor, lidar).points) {
    const double range = Norm(AsVec(point));
    tilts.push_back(std::asin(-1 / range) - std::asin(point[2] / range));
  }
  EXPECT_NEAR(Rms(tilts), Radians(0.2), Radians(0.03));
  EXPECT_NEAR(tilts[0], tilts[3], 1e-6);
}

TEST(Sweeps, RetraceTheSameRingsAtNewBearingsWithTheSameTruth) {
  Sensor lidar = IdealLidar(16, -15, 15, 360);
  lidar.sweeps = 4;
  const Scan scan = FromOrigin(Cube(), lidar);
  std::set<long> elevations, bearings;
  std::set<std::pair<int, int>> truths;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const Vec3d p = AsVec(scan.points[i]);
    elevations.insert(std::lround(std::asin(p.z / Norm(p)) / Radians(0.01)));
    if (i % 360 == 0) bearings.insert(std::lround(std::atan2(p.y, p.x) / Radians(0.001)));
    truths.insert({scan.labels[i], scan.pieces[i]});
  }
  EXPECT_EQ(elevations.size(), 16);
  EXPECT_EQ(*elevations.rbegin(), 1500);
  EXPECT_EQ(bearings.size(), 4);
  EXPECT_LT(*bearings.rbegin(), 1000);
  EXPECT_EQ(truths.size(), 4);
}

TEST(Snow, StopsItsShareOfRaysAFewMetresOut) {
  Sensor lidar = IdealLidar(64, -10, 10, 512);
  lidar.snow = 0.2;
  std::vector<double> ranges;
  for (const auto& point : FromOrigin({}, lidar).points) ranges.push_back(Norm(AsVec(point)));
  EXPECT_NEAR(ranges.size(), 0.2 * 64 * 512, 250);
  EXPECT_NEAR(Mean(ranges), 4.1, 0.1);
}

TEST(Foliage, LetsRaysThroughByBeersLawAndCutsNoPlane) {
  WorldBuilder builder = WallAt(20);
  builder.AddFoliage({{{10, 0, 0}, 1}, 1.5});
  const Scan narrow = FromOrigin(builder, IdealCamera(100, 100, 10'000, 0));  // Every chord is 2 m.
  EXPECT_NEAR(std::ranges::count(narrow.labels, 1), 10'000 * std::exp(-2 / 1.5), 150);
  for (std::size_t i = 0; i < narrow.points.size(); ++i) {
    ASSERT_EQ(narrow.labels[i] == kFoliage, Norm(AsVec(narrow.points[i]) - kX * 10) <= 1.0001);
  }
  EXPECT_EQ(std::set(narrow.pieces.begin(), narrow.pieces.end()), (std::set{kFoliage, 1}));
}

TEST(Foliage, FillsItsBallInAMap) {
  WorldBuilder builder;
  builder.AddFoliage({{{0, 0, 3}, 1}});
  const Scan map = RegisteredMap(builder.Build(), {.points = 8000, .noise = 0, .outliers = 0}, 1);
  EXPECT_EQ(std::ranges::count(map.labels, kFoliage), 8000);
  EXPECT_NEAR(std::ranges::count_if(map.points, [](const auto& p) { return Norm(AsVec(p) - kZ * 3) < 0.5; }), 1000,
              100);
}

TEST(Road, IsOneSurfaceOfParabolicSection) {
  WorldBuilder builder;
  builder.AddRoad({-60, -4, 0}, kX * 120, kY * 8, 0.1);
  const Scan scan = Capture(builder.Build(), IdealLidar(32, -60, -10, 256), {kZ * 2}, 1);
  ASSERT_GT(scan.points.size(), 5000);
  for (const auto [x, y, z] : scan.points) ASSERT_NEAR(z + 2, 0.1 * (1 - y * y / 16), 0.0002);
  EXPECT_EQ(std::set(scan.pieces.begin(), scan.pieces.end()), std::set{1});
}

TEST(Voxels, KeepOnePointAtEachCentre) {
  WorldBuilder builder;
  builder.AddFace({0, 0, 0.33}, kX, kY);
  const Scan snapped = SnappedToVoxels(SampleFaces(builder.Build(), 5000, 0, 1), 0.1);
  EXPECT_EQ(snapped.points.size(), 100);
  for (const auto [x, y, z] : snapped.points) {
    EXPECT_NEAR(std::fmod(x, 0.1), 0.05, 1e-6);
    EXPECT_NEAR(z, 0.35, 1e-6);
  }
}

TEST(NoddingLaser, TiltsAFanOf270Degrees) {
  const Scan scan = FromOrigin(Cube(), Sensor{Sensor::Type::kNoddingLaser, 2, 270, 120}.Flawless());
  ASSERT_EQ(scan.points.size(), 540);
  const Vec3d ahead = {std::cos(Radians(30)), 0, std::sin(Radians(30))};  // Of the upper fan.
  for (int column = 0; column < 270; ++column) {
    const Vec3d p = AsVec(scan.points[column]);
    ASSERT_NEAR(Dot(p, Cross(ahead, kY)), 0, 1e-5);
    ASSERT_NEAR(std::atan2(p.y, Dot(p, ahead)), Radians(column - 135), 1e-5);
  }
}

}  // namespace
}  // namespace facet::sim
