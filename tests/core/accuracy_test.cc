#include <gtest/gtest.h>

#include <random>
#include <set>

#include "sim/scan.h"
#include "sim/truth.h"
#include "sim/worlds.h"
#include "tests/core/quality.h"

namespace facet {
namespace {

Vec3d Vec(const std::array<float, 3>& p) { return {p[0], p[1], p[2]}; }
std::array<float, 3> Array(Vec3d p) { return {float(p.x), float(p.y), float(p.z)}; }

struct Kind {
  const char* name;
  sim::Scan (*scan)(std::uint64_t seed);
  double least_panoptic;
};

class EachSensor : public testing::TestWithParam<Kind> {};

const Kind kKinds[] = {
    {"spin", [](std::uint64_t seed) { return Capture(sim::FurnishedRoom(seed), sim::SpinningLidar(), seed); }, 0.92},
    {"yard", [](std::uint64_t seed) { return Capture(sim::Yard(seed), sim::OutdoorLidar(), seed); }, 0.92},
    {"depth", [](std::uint64_t seed) { return Capture(sim::FurnishedRoom(seed), sim::DepthCamera(), seed); }, 0.89},
    {"map", [](std::uint64_t seed) { return RegisteredMap(sim::FurnishedRoom(seed), {400'000}, seed); }, 0.92},
    {"flawless",
     [](std::uint64_t seed) { return Capture(sim::FurnishedRoom(seed), sim::SpinningLidar().Flawless(), seed); }, 0.92},
};
INSTANTIATE_TEST_SUITE_P(Accuracy, EachSensor, testing::ValuesIn(kKinds),
                         [](const auto& info) { return info.param.name; });

TEST_P(EachSensor, MeetsItsFloorsHoweverTheCloudIsGiven) {
  constexpr int kSeeds = 4;
  Quality mean;
  double paper = 0, turned = 0, shifted = 0;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const sim::Scan scan = GetParam().scan(seed);
    const auto panoptic_if = [&](auto move, const Options& options = {}) {
      Points points;
      for (const auto& point : scan.points) points.push_back(Array(move(Vec(point))));
      return Judge(scan.pieces, SegmentOnCpu(FrameOf(points), options).labels).panoptic / kSeeds;
    };
    const Quality quality = Judge(scan.pieces, SegmentOnCpu(FrameOf(scan.points)).labels);
    mean.panoptic += quality.panoptic / kSeeds;
    mean.outlier_f1 += std::ranges::count(scan.labels, kOutlier) > 0 ? quality.outlier_f1 / kSeeds : 1. / kSeeds;
    mean.curved_lost += quality.curved_lost / kSeeds;
    EXPECT_LE(quality.plane_points_removed, 0.002);
    paper += panoptic_if([](Vec3d p) { return p; }, {.refine = false});
    turned += panoptic_if([](Vec3d p) { return sim::Turn({p.y, p.z, p.x}, 0.7) * 1000; });
    shifted += panoptic_if([](Vec3d p) { return p + Vec3d{140, -75, 30}; });
  }
  EXPECT_GE(mean.panoptic, GetParam().least_panoptic);
  EXPECT_GE(mean.outlier_f1, 0.9);
  EXPECT_LE(mean.curved_lost, 0.1);
  EXPECT_NEAR(turned, mean.panoptic, 0.02);
  // Away from the origin a camera's rays have to be estimated, and its veils of flying pixels are harder to tell.
  EXPECT_NEAR(shifted, mean.panoptic, std::string_view(GetParam().name) == "depth" ? 0.05 : 0.02);
  EXPECT_GE(shifted, GetParam().least_panoptic);
  EXPECT_GT(paper, 0.3);
  EXPECT_LT(paper, mean.panoptic);
}

TEST(Accuracy, StairsAreStepsAtASmallScaleAndARampAtALargeOne) {
  for (const bool refine : {true, false}) {
    for (const double noise : {0., 0.005}) {
      const sim::Flight flight{.steps = 10, .width = 2.5};
      const sim::World world = sim::LoneStaircase(flight);
      const sim::Flight& placed = world.flights[0];
      const sim::Scan scan = RegisteredMap(world, {.points = 300'000, .noise = noise}, 1);
      const auto in_flight = [&](std::size_t i) {
        const Vec3d p = Vec(scan.points[i]) - placed.foot;
        return scan.labels[i] > 0 && std::abs(p.y) < 0.9 && p.x > 0.4 && p.x < 8 * flight.going && p.z > 0.1;
      };

      const Result steps = SegmentOnCpu(FrameOf(scan.points), {.scale = 0.1, .refine = refine});
      std::set<std::int32_t> treads;
      for (int step = 1; step < flight.steps; ++step) {
        const Vec3d middle = placed.foot + Vec3d{(step - 0.5) * flight.going, 0, step * flight.rise};
        const std::int32_t tread = PlaneAt(world, middle);
        const Cover cover = CoverOf(steps, [&](std::size_t i) { return scan.labels[i] == tread; });
        EXPECT_GT(cover.share, refine ? 0.9 : 0.5) << step;
        treads.insert(cover.region);
      }
      EXPECT_EQ(treads.size(), flight.steps - 1);

      const Result ramp = SegmentOnCpu(FrameOf(scan.points), {.scale = 0.5, .refine = refine});
      const Cover cover = CoverOf(ramp, in_flight);
      ASSERT_GT(cover.share, refine ? 0.95 : 0.8) << refine << " " << noise;
      EXPECT_TRUE(ramp.regions[cover.region - 1].planar);
      EXPECT_NEAR(std::acos(std::abs(ramp.regions[cover.region - 1].normal[2])), std::atan2(flight.rise, flight.going),
                  0.05);
    }
  }
}

// Points at random over a rectangle, at the height that `height` gives.
void AddSheet(Points& points, Vec3d corner, double length, double width, int count,
              const std::function<double(double, double)>& height) {
  std::mt19937 random(points.size());
  std::uniform_real_distribution<double> unit;
  for (int i = 0; i < count; ++i) {
    const double x = unit(random) * length, y = unit(random) * width;
    points.push_back(Array(corner + Vec3d{x, y, height(x, y) + std::normal_distribution(0., 0.003)(random)}));
  }
}

TEST(Accuracy, CoplanarPiecesWithAWideGapStaySeparate) {
  for (const int count : {300, 3000, 30'000}) {
    Points points;
    for (const double x : {1., 2.6}) AddSheet(points, {x, 0, 1}, 1, 1, count, [](double, double) { return 0; });
    EXPECT_EQ(SegmentOnCpu(FrameOf(points)).regions.size(), 2) << count;
  }
}

TEST(Accuracy, AWarpedFloorIsOneRegionButAGentleRampIsItsOwn) {
  Points points;
  AddSheet(points, {1, 0, 0}, 8, 8, 100'000, [](double x, double y) { return 0.02 * std::sin(x) * std::cos(0.8 * y); });
  const Result warped = SegmentOnCpu(FrameOf(points));
  const Cover cover = CoverOf(warped, [](std::size_t) { return true; });
  EXPECT_GT(cover.share, 0.99);
  EXPECT_GT(cover.planar_share, 0.99);

  points.clear();
  AddSheet(points, {1, 0, 0}, 10, 4, 60'000, [](double x, double) { return Max(x - 7, 0.) / 12; });
  EXPECT_EQ(SegmentOnCpu(FrameOf(points)).regions.size(), 2);
}

TEST(Accuracy, AQuantisedWallIsOneRegion) {
  for (const double slant : {0.05, 0.6}) {
    std::mt19937 random(1);
    Points points;
    for (int row = -120; row < 120; ++row) {
      for (int column = -160; column < 160; ++column) {
        const Vec3d ray{column / 525., row / 525., 1};
        const double disparity = 350 * (1 + slant * ray.x) / 4 + std::normal_distribution(0., 0.25)(random);
        points.push_back(Array(ray * (350 / std::round(disparity))));
      }
    }
    EXPECT_GT(CoverOf(SegmentOnCpu(FrameOf(points)), [](std::size_t) { return true; }).share, 0.97) << slant;
  }
}

TEST(Accuracy, APillarIsNoMosaicOfPlanes) {
  for (const int count : {5000, 50'000}) {
    for (const double arc : {M_PI, 2 * M_PI}) {
      std::mt19937 random(1);
      std::uniform_real_distribution<double> unit;
      Points points(count);
      for (auto& point : points)
        point = Array(sim::Turn({0.3 + 0.002 * unit(random), 0, 1 + unit(random)}, arc * unit(random)));
      EXPECT_LT(CoverOf(SegmentOnCpu(FrameOf(points)), [](std::size_t) { return true; }).planar_share, 0.05) << count;
    }
  }
}

TEST(Accuracy, SpheresAreNotPlanes) {
  sim::WorldBuilder builder;
  builder.AddFace({-8, -8, 0}, sim::kX * 16, sim::kY * 16);
  builder.AddPlace("start", {});
  for (int i = 0; i < 5; ++i) builder.AddSphere(sim::Turn({3. + i % 2, 0, 0.3 + 0.2 * i}, i), 0.3 + 0.2 * i);
  for (const sim::Sensor& sensor : {sim::SpinningLidar(), sim::SpinningLidar().Flawless()}) {
    const sim::Scan scan = Capture(builder.Build(), sensor, 1);
    const auto curved = [&](std::size_t i) { return scan.labels[i] == sim::kCurved; };
    EXPECT_LT(CoverOf(SegmentOnCpu(FrameOf(scan.points)), curved).planar_share, 0.05);
  }
}

}  // namespace
}  // namespace facet
