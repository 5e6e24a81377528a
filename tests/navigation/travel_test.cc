#include <gmock/gmock.h>

#include "sim/random.h"
#include "tests/navigation/mapped.h"

namespace facet {
namespace {

using sim::kX, sim::kY, sim::kZ;
using ::testing::ElementsAre, ::testing::HasSubstr;

Setting Trip(const Robot& robot, Vec3d start, Vec3d goal) {
  Setting setting;
  setting.options.navigation = {robot, {{ToArray(start), ToArray(goal)}}};
  return setting;
}

Route RouteOn(const sim::Scan& scan, const Robot& robot, Vec3d start, Vec3d goal) {
  return Map(scan, Labels::kTrue, Trip(robot, start, goal)).result.route.value();
}

std::vector<RegionKind> KindsAlong(const Result& result) {
  std::vector<RegionKind> kinds;
  for (const std::uint32_t id : result.route.value().regions) kinds.push_back(result.regions[id - 1].kind);
  return kinds;
}

// Against the world itself: all along the path there is ground below and no solid in the robot's body.
void ExpectSound(const Mapped& mapped, const sim::World& world, const Robot& robot) {
  const Route& route = mapped.result.route.value();
  ASSERT_TRUE(route.found) << route.reason;
  ASSERT_EQ(route.crossings.size() + 1, route.regions.size());
  for (std::size_t i = 1; i < route.regions.size(); ++i) {
    const Region &a = mapped.result.regions[route.regions[i - 1] - 1], &b = mapped.result.regions[route.regions[i] - 1];
    ASSERT_NE(mapped.Between(a, b), nullptr);
    EXPECT_TRUE(mapped.Between(a, b)->crossable.value() && a.standable.value() && b.standable.value());
  }
  for (std::size_t i = 1; i < route.path.size(); ++i) {
    const Vec3d from = ToVec3(route.path[i - 1]), run = ToVec3(route.path[i]) - from;
    for (int step = 0, steps = 1 + static_cast<int>(Norm(run) / 0.1); step < steps; ++step) {
      const Vec3d foot = from + run * (1. * step / steps);
      for (int eighth = 0; eighth < 8; ++eighth) {
        const Vec3d rim = foot + sim::Turn(kX * (robot.width / 2), eighth * kPi / 4);
        const auto bears = [&](const sim::Face& f) {
          return f.normal().z > 0.9 && Norm(f.Nearest(rim) - rim) < 0.06 + robot.max_step;
        };
        ASSERT_TRUE(std::ranges::any_of(world.faces, bears));
        for (const sim::Volume& solid : world.solids) {
          ASSERT_FALSE(solid.Contains(rim + kZ * 0.5) || solid.Contains(rim + kZ * robot.height));
        }
      }
    }
  }
}

class Hall : public ::testing::TestWithParam<Labels> {
 protected:
  Mapped Go(const Robot& robot, const char* start, const char* goal) const {
    return Map(scan_, GetParam(), Trip(robot, world_.places.at(start), world_.places.at(goal)));
  }
  std::string Refusal(const Robot& robot, const char* start, const char* goal) const {
    return Go(robot, start, goal).result.route.value().reason;
  }
  void Build(bool ramp) {
    world_ = sim::PlatformHall(7, ramp);
    scan_ = sim::RegisteredMap(world_, {.points = 400'000, .outliers = 0}, 7);
  }

  sim::World world_;
  sim::Scan scan_;
};

INSTANTIATE_TEST_SUITE_P(TrueAndFoundLabels, Hall, ::testing::Values(Labels::kTrue, Labels::kFound));

TEST_P(Hall, LegsTakeTheStairsAndWheelsTheRamp) {
  using enum RegionKind;
  Build(true);
  const Mapped legs = Go(Robot::Legged(), "alcove", "platform"), wheels = Go(Robot::Wheeled(), "annex", "platform");
  ExpectSound(legs, world_, Robot::Legged());
  ExpectSound(wheels, world_, Robot::Wheeled());
  EXPECT_THAT(KindsAlong(legs.result), ElementsAre(kLevel, kStairs, kStairs, kStairs, kStairs, kLevel));
  EXPECT_THAT(KindsAlong(wheels.result), ElementsAre(kLevel, kRamp, kLevel));
  for (const Edge& edge : wheels.result.edges) EXPECT_TRUE(edge.step_height < 0.04 || !edge.crossable.value());
  for (const Region& region : wheels.result.regions) {
    EXPECT_TRUE(region.kind == kLevel || region.kind == kRamp || !region.standable.value());
  }
  EXPECT_THAT(Refusal({.max_slope = 6}, "start", "platform"), HasSubstr("no seen ground"));
  EXPECT_THAT(Refusal({.max_slope = 6}, "start", "ramp"), HasSubstr("slope"));
}

TEST_P(Hall, NothingGoesWhereItCannot) {
  Build(false);
  EXPECT_THAT(Refusal(Robot::Wheeled(), "start", "platform"), HasSubstr("no seen ground"));
  EXPECT_THAT(Refusal(Robot::Wheeled(), "start", "alcove"), HasSubstr("no seen ground"));
  EXPECT_THAT(Refusal(Robot::Wheeled(), "start", "stairs"), HasSubstr("does not fit"));
  EXPECT_THAT(Refusal(Robot::Legged(), "start", "table"), HasSubstr("no seen ground"));
  EXPECT_THAT(Refusal(Robot::Legged(), "start", "pit"), HasSubstr("no seen ground"));
  EXPECT_THAT(Refusal({.width = 1.02}, "start", "annex"), HasSubstr("no seen ground"));
  EXPECT_EQ(Refusal({.width = 0.75}, "start", "annex"), "");
}

// A floor 1.2 m wide from x = 0 to 4 m, without the strip that starts at x = 2.
sim::Scan Corridor(double strip = 0) {
  sim::WorldBuilder builder;
  builder.AddFace({}, kX * 2, kY * 1.2);
  builder.AddFace(kX * (2 + strip), kX * (2 - strip), kY * 1.2);
  return sim::RegisteredMap(builder.Build(), {.points = 12'000, .outliers = 0}, 1);
}

bool Passes(const sim::Scan& corridor, const Robot& robot = {}) {
  return RouteOn(corridor, robot, {0.6, 0.6, 0}, {3.4, 0.6, 0}).found;
}

TEST(Travel, UnseenGroundBlocksUnlessTheGapIsTrusted) {
  EXPECT_TRUE(Passes(Corridor(0.1)));
  EXPECT_FALSE(Passes(Corridor(0.27)));
  EXPECT_FALSE(Passes(Corridor(0.27), Robot::Legged()));
  EXPECT_TRUE(Passes(Corridor(0.27), {.max_gap = 0.4}));
  EXPECT_THAT(RouteOn(Corridor(), {}, {0.6, 0.6, 0}, {9, 0.6, 0}).reason, HasSubstr("no ground was seen at the goal"));
}

TEST(Travel, ASeenTrenchBlocksHoweverNarrow) {
  sim::Scan scan = Corridor(0.12);
  sim::Random random(1);
  for (int i = 0; i < 400; ++i) scan.Add({random.Uniform(2, 2.12), random.Uniform(0, 1.2), -0.3}, kZ, 9, 9);
  EXPECT_FALSE(Passes(scan));
}

TEST(Travel, ClumpsAndCurvedThingsBlockButLoneOutliersDoNot) {
  const auto passes = [](int points, std::int32_t label, double height) {
    sim::Scan scan = Corridor();
    sim::Random random(1);
    for (int i = 0; i < points; ++i)
      scan.Add(Vec3d{2, 0.6, height} + Normalized(random.Normal3()) * 0.03, kZ, label, label);
    return Passes(scan);
  };
  EXPECT_TRUE(passes(1, kOutlier, 0.5));
  EXPECT_FALSE(passes(8, kOutlier, 0.5));
  EXPECT_FALSE(passes(1, kNoRegion, 0.5));
  EXPECT_FALSE(passes(100, 9, 0.5));
  EXPECT_TRUE(passes(100, 9, 1.2));
}

TEST(Travel, AKerbIsCrossedOnlyByARobotThatCanTakeIt) {
  for (const double kerb : {0.02, 0.07, 0.4}) {
    sim::Scan scan = Corridor(0.001);
    for (std::size_t i = 0; i < scan.points.size(); ++i) scan.points[i][2] += scan.labels[i] == 2 ? kerb : 0;
    for (const double max_step : {0.04, 0.22, 0.45}) {
      const Mapped mapped = Map(scan, Labels::kTrue, Trip({.max_step = max_step}, {0.6, 0.6, 0}, {3.4, 0.6, kerb}));
      EXPECT_EQ(mapped.result.route.value().found, kerb < max_step) << kerb << " " << max_step;
      if (kerb < max_step) {
        EXPECT_NEAR(mapped.result.edges.at(0).step_height, kerb, 0.01);
      }
    }
  }
}

TEST(Travel, AFlightSmoothedIntoARampIsStillStairs) {
  for (const double rise : {0.1, 0.17}) {
    const sim::World world = sim::LoneStaircase({.heading = sim::Turn(kX, 10 * rise), .steps = 9, .rise = rise});
    const sim::Scan scan = sim::RegisteredMap(world, {.points = 80'000, .outliers = 0}, 1);
    for (Robot robot : {Robot::Wheeled(), Robot::Legged()}) {
      if (robot.type == Robot::Type::kWheeled) robot.max_slope = 45;
      Setting setting = Trip(robot, world.places.at("start"), world.places.at("landing"));
      setting.options.scale = 0.5;
      const Result result = Map(scan, Labels::kFound, setting).result;
      const auto ramp = std::ranges::find(result.regions, RegionKind::kRamp, &Region::kind);
      ASSERT_NE(ramp, result.regions.end());
      EXPECT_NEAR(ramp->step_height, rise, 0.02);
      EXPECT_EQ(result.route.value().found, robot.type == Robot::Type::kLegged) << result.route.value().reason;
    }
  }
}

TEST(Travel, OnlyTheStatedPatchUnderTheSensorIsAssumed) {
  const sim::World world = sim::PlatformHall(1);
  for (const sim::Sensor& sensor : {sim::SpinningLidar(), sim::DepthCamera()}) {
    const sim::Scan scan = sim::Capture(world, sensor.WithoutOutliers(), 1);
    Setting setting = Trip({}, {}, {3, 0, 0});
    setting.viewpoint.emplace();
    const Result result = Map(scan, Labels::kFound, setting).result;
    EXPECT_TRUE(result.route.value().found) << result.route.value().reason;
    EXPECT_NEAR(result.blind_patch.value().centre[2], -1.2, 0.02);
    EXPECT_NEAR(result.blind_patch.value().radius, 1.55, 0.1);
    setting.options.navigation.route = {{}, {-1, 0, 0}};
    EXPECT_EQ(Map(scan, Labels::kFound, setting).result.route.value().found,
              sensor.type == sim::Sensor::Type::kSpinningLidar);
    setting.options.navigation.robot.value().blind_radius = 0;
    EXPECT_THAT(Map(scan, Labels::kFound, setting).result.route.value().reason,
                HasSubstr("no ground was seen at the start"));
  }
}

TEST(Travel, RangeLimitsAndTheBodyBoxLeavePointsOut) {
  sim::Scan scan = sim::Capture(sim::PlatformHall(1), sim::SpinningLidar().WithoutOutliers(), 1);
  sim::Random random(1);
  for (int i = 0; i < 300; ++i)
    scan.Add(Vec3d{0.1, 0, -0.6} + Normalized(random.Normal3()) * 0.15, kZ, kNoRegion, kNoRegion);
  Setting setting = Trip({}, {0, 0, -1.2}, {3, 0, -1.2});
  setting.viewpoint.emplace();
  EXPECT_GT(Norm(ToVec3(Map(scan, Labels::kTrue, setting).result.route.value().path.at(0)) + kZ * 1.2), 0.3);
  setting.options.navigation.body_box = {{-0.3, -0.3, -1}, {0.3, 0.3, 0}};
  setting.options.navigation.max_range = 6;
  const Result result = Map(scan, Labels::kTrue, setting).result;
  EXPECT_LT(Norm(ToVec3(result.route.value().path.at(0)) + kZ * 1.2), 0.1);
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const double range = std::hypot<double>(scan.points[i][0], scan.points[i][1], scan.points[i][2]);
    ASSERT_EQ(result.labels[i] == kInvalid, range > 6 || range < 0.9);
  }
}

TEST(NavigationOptions, RefusalsNameTheField) {
  const auto refusal = [](const NavigationOptions& options) { return std::string(Validate(options).message()); };
  EXPECT_EQ(refusal({Robot::Legged()}), "");
  EXPECT_THAT(refusal({Robot{.width = NAN}}), HasSubstr("robot.width is nan"));
  EXPECT_THAT(refusal({.route = {{.goal = {INFINITY}}}}), HasSubstr("route.goal"));
  EXPECT_THAT(refusal({.min_range = 5, .max_range = 4}), HasSubstr("max_range is 4"));
  EXPECT_THAT(refusal({.body_box = {{{1, 0, 0}, {0, 1, 1}}}}), HasSubstr("body_box"));
  EXPECT_THAT(refusal({.tracking = {{.orientation = {}}}}), HasSubstr("orientation"));
  EXPECT_THAT(refusal({.tracking = {{.tracks = {{Track{.id = 1, .normal = {1}}}, 1}}}}), HasSubstr("extremes"));
}

}  // namespace
}  // namespace facet
