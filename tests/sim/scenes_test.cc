#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/scenes/scene.h"
#include "sim/worlds.h"
#include "tests/sim/points.h"

namespace facet::sim {
namespace {

Scene Make(const std::string& name, std::uint64_t seed) {
  const std::vector<NamedScene> scenes = AllScenes();
  return scenes.at(std::ranges::find(scenes, name, &NamedScene::name) - scenes.begin()).make(seed);
}

std::ptrdiff_t JudgedPlanes(const Scan& scan) {
  std::map<std::int32_t, int> sizes;
  for (std::int32_t piece : scan.pieces) sizes[piece] += piece > 0;
  return std::ranges::count_if(sizes, [](const auto& plane) { return plane.second >= 100; });
}

TEST(Scenes, EachHasANameOfItsOwnAndIsFixedByItsSeed) {
  std::set<std::string> names;
  for (const auto& [name, make] : AllScenes()) {
    SCOPED_TRACE(name);
    EXPECT_TRUE(names.insert(name).second);
    const Scan scan = make(1).scan;
    EXPECT_GT(scan.points.size(), 1000);
    EXPECT_TRUE(std::ranges::all_of(scan.points, [](const auto& point) { return Norm(AsVec(point)) < 100; }));
    EXPECT_TRUE(scan.points == make(1).scan.points);
    EXPECT_FALSE(scan.points == make(2).scan.points);
  }
}

TEST(Scenes, HardCasesHaveThePlanesThatTheirWorldsShow) {
  const std::map<std::string, int> planes = {{"flying_pixels", 7}, {"heavy_snow", 5},   {"laser_2d", 0},
                                             {"low_gable", 2},     {"low_kerb", 6},     {"still_lidar", 9},
                                             {"thin_board", 3},    {"uneven_mesh", 16}, {"wavy_stereo", 7}};
  for (const auto& [name, count] : planes) EXPECT_EQ(JudgedPlanes(Make(name, 3).scan), count) << name;
}

TEST(Scenes, KerbFacesAreTheOnlyPointsOfAStreetThatAreNotJudged) {
  const Scan scan = Make("cambered_road", 1).scan;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const bool upright = std::abs(scan.normals[i][2]) < 0.1, low = scan.points[i][2] < -1.85 + 0.07;
    if (upright && low) {
      ASSERT_EQ(scan.pieces[i], 0);
    } else if (!upright) {
      ASSERT_GT(scan.pieces[i], 0);
    }
  }
  EXPECT_GT(std::ranges::count(scan.pieces, 0), 100);
}

TEST(Scenes, AMapHasTheAskedPointsAndAHallForEachHalfMillion) {
  const Scan one = HallMap(1, 500'000).scan, two = HallMap(1, 1'000'000).scan;
  EXPECT_EQ(HallMap(1, 7).scan.points.size(), 7);
  EXPECT_EQ(two.points.size(), 1'000'000);
  EXPECT_NEAR(1. * JudgedPlanes(two) / JudgedPlanes(one), 2, 0.4);
}

TEST(Scenes, ADepthFramesPointsFallOnItsCamerasPixels) {
  for (const char* name : {"wavy_stereo", "kinect_table"}) {
    const Scene scene = Make(name, 1);
    const auto [rows, columns, focal, yaw, pitch] = scene.camera.value_or(Camera{});
    const Vec3d left = Turn(kY, yaw), ahead = Turn({std::cos(pitch), 0, std::sin(pitch)}, yaw);
    for (const auto& point : scene.scan.points) {
      const Vec3d p = AsVec(point) * (focal / Dot(AsVec(point), ahead));
      ASSERT_NEAR(std::remainder(Dot(p, left) + (columns - 1) / 2., 1), 0, 0.001) << name;
      ASSERT_NEAR(std::remainder(Dot(p, Cross(ahead, left)) + (rows - 1) / 2., 1), 0, 0.001) << name;
    }
  }
}

TEST(Scenes, ARouteSweepsPointsLieOnItsSolidsAndItsHazardIsInTheWay) {
  const Scene scene = Make("route_person", 4);
  const RouteTask task = scene.route.value_or(RouteTask{});
  const RouteTask::Sweep sweep = task.sweep.value_or(RouteTask::Sweep{});
  const auto in_world = [&](Vec3d p) { return Turn(p, sweep.pose.yaw) + sweep.pose.position; };
  for (const auto& point : scene.scan.points) {
    const Vec3d p = in_world(AsVec(point));
    const auto on = [&](const RouteTask::Solid& s) {
      const double outside =
          std::max({s.low.x - p.x, s.low.y - p.y, s.low.z - p.z, p.x - s.high.x, p.y - s.high.y, p.z - s.high.z});
      return std::abs(outside) < 0.06;
    };
    ASSERT_TRUE(std::ranges::any_of(sweep.solids, on));
  }
  EXPECT_NEAR(Norm(in_world(task.start)), 0, 1e-9);
  EXPECT_NEAR(in_world(task.goal).y, 0, 1e-9);
  EXPECT_GT(in_world(task.goal).x, sweep.solids.at(1).high.x);
  EXPECT_TRUE(sweep.hazard_shown);
  EXPECT_FALSE(Make("route_open", 4).route.value_or(task).sweep.value_or(sweep).hazard_shown);
}

// Users and other tests rely on a seed naming the same scan in every release. These are version 0.1.0's.
TEST(Capture, KeepsItsReleasedScans) {
  const Scan scan = Capture(FurnishedRoom(3), SpinningLidar(), {FurnishedRoom(3).places.at("start") + kZ * 1.5}, 3);
  ASSERT_EQ(scan.points.size(), 128'581);
  EXPECT_NEAR(Norm(AsVec(scan.points.back()) - Vec3d{0.749602, -0.532889, 0.872954}), 0, 1e-5);
}

}  // namespace
}  // namespace facet::sim
