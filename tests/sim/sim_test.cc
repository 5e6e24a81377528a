#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "sim/scan.h"
#include "sim/truth.h"
#include "sim/worlds.h"
#include "tests/sim/points.h"

namespace facet::sim {
namespace {

World BoxInRoom() {
  WorldBuilder builder;
  builder.AddRoom({0, 0, 0}, {6, 4, 3});
  builder.AddBox({4, 1, 0}, {5, 3, 1});
  builder.AddPlace("start", {2, 2, 0});
  return builder.Build();
}

TEST(Truth, ABoxHidesTheFloorBelowItAndMeetsItOnFourSides) {
  const World world = BoxInRoom();
  const std::int32_t floor = PlaneAt(world, {1, 1, 0}), front = PlaneAt(world, {4, 2, 0.5});
  EXPECT_EQ(world.planes, 6 + 5);
  EXPECT_NEAR(PlaneAreas(world)[floor], 24 - 2, 0.1);
  EXPECT_EQ(Contacts(world).size(), 12 + 8 + 4);
  EXPECT_NEAR(Contacts(world).at({floor, front}), 2, 0.04);
}

TEST(Truth, AFlightHasATreadAndARiserAStepAndTwoSides) {
  const Flight flight{.heading = Turn(kX, 0.7), .steps = 4};
  const World world = LoneStaircase(flight);
  EXPECT_EQ(world.planes, 1 + 2 * 4 + 2 + 1);
  const std::int32_t riser = PlaneAt(world, flight.heading * flight.going + kZ * (1.5 * flight.rise));
  EXPECT_NEAR(PlaneAreas(world)[riser], flight.rise * flight.width, 0.002);
  // A chain from floor to floor over the top, and every link of it, the floor included, meets both sides.
  EXPECT_EQ(Contacts(world).size(), 10 + 2 * 10);
}

TEST(Worlds, EveryPlaceLiesOnAPlane) {
  for (const World& world : {FurnishedRoom(1), LoneStaircase(), Yard(1), PlatformHall(1)}) {
    for (const auto& [name, point] : world.places) EXPECT_GT(PlaneAt(world, point), 0) << name;
  }
}

TEST(Capture, FlawlessPointsLieOnTheirPlanesAndFaceTheSensor) {
  const World world = FurnishedRoom(2);
  const Pose pose{world.places.at("start") + kZ, 0.4};
  for (const Sensor& sensor : {SpinningLidar(32, 256), DepthCamera(60, 80)}) {
    const Scan scan = InWorldFrame(Capture(world, sensor.Flawless(), pose, 1), pose);
    ASSERT_GT(scan.points.size(), 3000);
    for (std::size_t i = 0; i < scan.points.size(); ++i) {
      const Vec3d point = AsVec(scan.points[i]);
      ASSERT_GT(Dot(AsVec(scan.normals[i]), pose.position - point), 0);
      const auto holds = [&](const Face& f) {
        return f.plane == scan.labels[i] && Norm(f.Nearest(point) - point) < 1e-4;
      };
      ASSERT_TRUE(scan.labels[i] == kCurved || std::ranges::any_of(world.faces, holds));
    }
  }
}

TEST(Capture, EveryRayInAClosedRoomReturns) {
  EXPECT_EQ(Capture(PlatformHall(1), SpinningLidar(33, 100).Flawless(), 1).points.size(), 3300);
}

TEST(Capture, AnOccluderCutsAPlaneIntoPieces) {
  WorldBuilder builder;
  builder.AddFace({5, -3, 0}, kZ * 2, kY * 6);
  builder.AddFace({3, -0.2, 0}, kZ * 4, kY * 0.4);
  builder.AddRod({3, 1, 0}, {3, 1, 4}, 0.05);
  const Scan scan = Capture(builder.Build(), DepthCamera(60, 80).Flawless(), {kZ}, 1);
  EXPECT_EQ(std::set(scan.labels.begin(), scan.labels.end()), (std::set{kCurved, 1, 2}));
  EXPECT_EQ(std::set(scan.pieces.begin(), scan.pieces.end()), (std::set{kCurved, 1, 2, 3}));
}

TEST(Capture, TheSeedFixesTheScanAndOutliersCanBeTurnedOff) {
  const Sensor sensor = SpinningLidar(32, 256);
  const Scan scan = Capture(FurnishedRoom(3), sensor, 5);
  EXPECT_EQ(scan.points, Capture(FurnishedRoom(3), sensor, 5).points);
  EXPECT_NE(scan.points, Capture(FurnishedRoom(3), sensor, 6).points);
  EXPECT_GT(std::ranges::count(scan.labels, kOutlier), 50);
  EXPECT_EQ(std::ranges::count(Capture(FurnishedRoom(3), sensor.WithoutOutliers(), 5).labels, kOutlier), 0);
}

TEST(RegisteredMap, SpreadsTheAskedPointsByVisibleArea) {
  const World world = BoxInRoom();
  const Scan scan = RegisteredMap(world, {.points = 100'000, .unevenness = 0, .outliers = 0.01}, 1);
  EXPECT_EQ(scan.points.size(), 100'000);
  EXPECT_EQ(std::ranges::count(scan.labels, kOutlier), 1000);
  EXPECT_NEAR(std::ranges::count(scan.labels, PlaneAt(world, {1, 1, 0})), 99'000 * 22 / 114., 500);
}

}  // namespace
}  // namespace facet::sim
