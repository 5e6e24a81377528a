#include <gtest/gtest.h>

#include "sim/scenes/parts.h"
#include "tests/core/quality.h"

namespace facet {
namespace {

constexpr int kSeeds = 3;

SensorNoise Fitted(const sim::Scan& scan) { return SegmentOnCpu(FrameOf(scan.points)).parameters.noise_model; }

sim::Scan InRoom(const sim::Sensor& sensor, int seed) {
  return Capture(sim::RoomWithTwoBoxes(), sensor, {sim::kZ * 1.2, 0.3 * seed}, seed);
}
sim::Scan InCorner(const sim::Sensor& sensor, int seed) {
  return Capture(sim::RoomCorner(), sensor, {sim::kZ, 0.4 + 0.1 * seed}, seed);
}

TEST(Noise, AMapsIsTheSameInEveryDirection) {
  for (const double noise : {0.005, 0.01, 0.02}) {
    const SensorNoise found = Fitted(InWorldFrame(SampleFaces(sim::RoomWithTwoBoxes(), 400, noise, 1), {{40, 9, 3}}));
    EXPECT_EQ(found.rays, SensorNoise::Rays::kUnknown);
    EXPECT_NEAR(found.along_ray / noise, 1, 0.2) << noise;
    EXPECT_EQ(found.across_ray, found.along_ray);
    EXPECT_LT(found.correlated_points, 2) << noise;
  }
}

TEST(Noise, ALidarsIsAlongTheRayForAnyBeamsAndSweeps) {
  for (const auto& [beams, sweeps] : {std::pair{128, 1}, {64, 1}, {32, 3}, {16, 5}}) {
    sim::Sensor sensor = sim::IdealLidar(beams, -30, 30, 1024);
    sensor.noise = 0.015, sensor.sweeps = sweeps;
    const SensorNoise found = Fitted(InRoom(sensor, beams));
    EXPECT_EQ(found.rays, SensorNoise::Rays::kKnown) << beams;
    EXPECT_NEAR(found.along_ray / sensor.noise, 1, 0.25) << beams;
    EXPECT_LT(found.across_ray, 0.65 * found.along_ray) << beams;
    EXPECT_LE(found.exponent, 0.5) << beams;
  }
}

TEST(Noise, AStereoCamerasGrowsWithTheSquareOfTheRange) {
  sim::Sensor sensor = sim::IdealCamera(240, 320, 300, -20);
  sensor.noise_growth = 0.002;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const SensorNoise found = Fitted(InCorner(sensor, seed));
    EXPECT_GE(found.exponent, 1.5);
    EXPECT_NEAR(found.along_ray / (sensor.noise_growth * Square(found.reference)), 1, 0.25);
  }
}

TEST(Noise, SmoothErrorIsFoundAtFullStrength) {
  sim::Sensor sensor = sim::IdealCamera(240, 424, 215, -20);
  sensor.depth_noise = 0.01;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    double points = 1;
    for (const double pixels : {1., 3.}) {
      sensor.correlation = pixels;
      const SensorNoise found = Fitted(InCorner(sensor, seed));
      EXPECT_NEAR(found.along_ray / sensor.depth_noise, 1, 0.35) << pixels;
      EXPECT_GT(found.correlated_points, points) << pixels;
      points = found.correlated_points;
    }
  }
}

TEST(Noise, RoundingToAGridCountsThoughItLeavesWallsExactlyFlat) {
  constexpr double kStep = 0.05;
  const SensorNoise found = Fitted(SnappedToVoxels(SampleFaces(sim::RoomWithTwoBoxes(), 1500, 0, 1), kStep));
  EXPECT_NEAR(found.across_ray, kStep / std::sqrt(12.), 0.002);
}

}  // namespace
}  // namespace facet
