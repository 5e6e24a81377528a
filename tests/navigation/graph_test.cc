#include <gmock/gmock.h>

#include "sim/random.h"
#include "tests/navigation/mapped.h"

namespace facet {
namespace {

using sim::kX, sim::kY, sim::kZ;
using ::testing::HasSubstr;

sim::Scan MapOf(const sim::World& world, std::size_t points, std::uint64_t seed = 1) {
  return sim::RegisteredMap(world, {.points = points}, seed);
}

// Random points of the plane z = 1 within two metres of the z axis, wherever `inside` holds.
template <class Inside>
sim::Scan Sheet(Inside inside, double per_square_metre, std::uint64_t seed) {
  sim::Random random(seed);
  sim::Scan scan;
  for (int i = 0; i < 16 * per_square_metre; ++i) {
    const Vec3d p{random.Uniform(-2, 2), random.Uniform(-2, 2), 1};
    if (inside(p.x, p.y)) scan.Add(sim::Turn(p, static_cast<double>(seed)) + random.Normal3() * 0.003, kZ, 1, 1);
  }
  return scan;
}

// Checks by brute force that the rings lie in the plane, wind the right way, never cross and make up the area.
void ExpectValid(const Region& region) {
  const Vec3d normal = ToVec3(region.normal);
  std::vector<std::pair<Vec3d, Vec3d>> sides;
  double area = 0;
  const auto add = [&](const std::vector<Vector3>& ring, double winding) {
    ASSERT_GE(ring.size(), 3);
    double own = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec3d a = ToVec3(ring[i]), b = ToVec3(ring[(i + 1) % ring.size()]);
      ASSERT_NEAR(Dot(normal, a) + region.offset, 0, 1e-6);
      own += Dot(Cross(a - ToVec3(ring[0]), b - a), normal) / 2;
      sides.emplace_back(a, b);
    }
    EXPECT_GT(own * winding, 0);
    area += own;
  };
  for (const Polygon& polygon : region.outline) {
    add(polygon.outer, 1);
    for (const auto& hole : polygon.holes) add(hole, -1);
  }
  EXPECT_NEAR(area, region.area, 1e-6 * (1 + area));
  const auto straddles = [&](const auto& side, const auto& other) {
    const Vec3d across = Cross(normal, Normalized(side.second - side.first));
    const double a = Dot(other.first - side.first, across), b = Dot(other.second - side.first, across);
    return Min(a, b) < -1e-9 && Max(a, b) > 1e-9;
  };
  for (const auto& a : sides) {
    for (const auto& b : sides) ASSERT_FALSE(straddles(a, b) && straddles(b, a)) << "region " << region.id;
  }
}

TEST(Outline, FollowsFreeConcaveShapesAndTheirHoles) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const double density = seed % 2 == 0 ? 500 : 4000;
    const auto region_of = [&](auto inside) {
      return Map(Sheet(inside, density, seed), Labels::kTrue).result.regions.at(0);
    };
    const Region ring = region_of([](double x, double y) { return std::hypot(x, y) < 1.8 && std::hypot(x, y) > 0.8; });
    EXPECT_NEAR(ring.area / (kPi * (1.8 * 1.8 - 0.8 * 0.8)), 1, 0.04);
    ASSERT_EQ(ring.outline.size(), 1);
    EXPECT_EQ(ring.outline[0].holes.size(), 1);
    const Region ell = region_of([](double x, double y) { return x < -1 || y < -1; });
    EXPECT_NEAR(ell.area / 7, 1, 0.04);
    EXPECT_LE(ell.outline.at(0).outer.size(), 16);
    const Region pair = region_of([](double x, double y) { return std::abs(x) > 1 && std::abs(y) < 1; });
    EXPECT_NEAR(pair.area / 4, 1, 0.04);
    EXPECT_EQ(pair.outline.size(), 2);
  }
}

TEST(Outline, IsValidForScansAndForAnyLabels) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const sim::World world = seed % 3 == 0 ? sim::Yard(seed) : sim::FurnishedRoom(seed);
    sim::Scan scan =
        sim::Capture(world, seed % 2 == 0 ? sim::DepthCamera(120, 160) : sim::SpinningLidar(48, 400), seed);
    for (const Region& region : Map(scan, Labels::kFound).result.regions) ExpectValid(region);
    // Ragged labels, scattered ones, and one far point.
    for (std::size_t i = 0; i < scan.pieces.size(); ++i) {
      const std::uint64_t draw = Hash(seed + i / (1 + seed * seed));
      scan.pieces[i] =
          static_cast<std::int32_t>(draw % 16 == 0 ? 1 + draw % 997 : 3 * Max(scan.pieces[i], 0) + draw % 3);
    }
    scan.Add({1e4, 0, 0}, {}, 1, scan.pieces[0]);
    for (const Region& region : Map(scan, Labels::kTrue).result.regions) ExpectValid(region);
  }
}

TEST(Outline, ACloudWithNoExtentIsStillAResult) {
  Setting setting;
  setting.options.navigation = {.route = RouteRequest{}, .tracking = Tracking{}};
  for (const int count : {0, 1, 2, 3, 500}) {
    for (const double spacing : {0., 1e-20, 0.01, 1e9}) {
      sim::Scan line;
      for (int i = 0; i < count; ++i) line.Add({i * spacing, 1, 1}, kZ, 1, 1);
      const Result result = Map(line, Labels::kTrue, setting).result;
      EXPECT_FALSE(result.route.value().found);
      for (const Region& region : result.regions) EXPECT_LE(region.area, Square(count * spacing) / 4);
    }
  }
}

TEST(Map, AreasEdgesAndNormalsMatchTheWorld) {
  EdgeScore edges;
  for (const sim::World& world : {sim::PlatformHall(1), sim::FurnishedRoom(2)}) {
    const Mapped mapped = Map(MapOf(world, 500'000), Labels::kTrue);
    const std::vector<double> areas = sim::PlaneAreas(world);
    for (const sim::Face& face : world.faces) {
      const Region& region = mapped.result.regions[mapped.region_of.at(face.plane) - 1];
      EXPECT_NEAR(region.area / areas[face.plane], 1, 0.05) << "plane " << face.plane << " of " << region.points;
      EXPECT_GT(Dot(ToVec3(region.normal), face.normal()), 0.99) << "plane " << face.plane;
    }
    edges.Add(mapped, world);
  }
  EXPECT_GE(edges.precision(), 0.99);
  EXPECT_GE(edges.recall(), 0.99);
}

TEST(Map, EdgesAndStairsMatchTheWorldFromFoundLabels) {
  EdgeScore edges;
  for (const sim::World& world : {sim::PlatformHall(2), sim::FurnishedRoom(3), sim::FurnishedRoom(4)}) {
    const Mapped mapped = Map(MapOf(world, 400'000), Labels::kFound);
    edges.Add(mapped, world);
    ASSERT_EQ(mapped.result.staircases.size(), 1);
    EXPECT_NEAR(mapped.result.staircases[0].rise, world.flights[0].rise, 0.01);
    EXPECT_NEAR(mapped.result.staircases[0].going, world.flights[0].going, 0.01);
  }
  EXPECT_GE(edges.precision(), 0.95);
  EXPECT_GE(edges.recall(), 0.95);
}

TEST(Map, DescribesKindsAndEdges) {
  const sim::World world = sim::PlatformHall(3);
  const sim::Flight& flight = world.flights[0];
  const Mapped mapped = Map(MapOf(world, 300'000), Labels::kTrue);
  const auto on = [&](Vec3d point) -> const Region& { return mapped.On(world, point); };
  const Region &floor = on(world.places.at("start")), &ramp = on(world.places.at("ramp")), &wall = on({9, 0, 1});
  const Region &riser = on(flight.foot + kZ * 0.1), &tread = on(flight.foot + kX * 0.1 + kZ * flight.rise);
  for (const char* name : {"start", "platform", "table", "pit"})
    EXPECT_EQ(on(world.places.at(name)).kind, RegionKind::kLevel);
  EXPECT_EQ(ramp.kind, RegionKind::kRamp);
  EXPECT_EQ(wall.kind, RegionKind::kWall);
  EXPECT_EQ(tread.kind, RegionKind::kStairs);
  EXPECT_EQ(on({9, 5, 3.2}).kind, RegionKind::kCeiling);
  EXPECT_EQ(on({2.3, 9, 0.9}).kind, RegionKind::kCeiling);

  const auto expect = [&](const Region& a, const Region& b, EdgeShape shape, double angle, double length, double step) {
    const Edge* edge = mapped.Between(a, b);
    ASSERT_NE(edge, nullptr);
    EXPECT_EQ(edge->shape, shape);
    EXPECT_NEAR(edge->angle, angle, 1.5);
    EXPECT_NEAR(edge->length, length, 0.1 * length);
    EXPECT_NEAR(edge->step_height, step, 0.015);
    for (const Vector3& end : edge->boundary) EXPECT_NEAR(Dot(ToVec3(end), ToVec3(b.normal)) + b.offset, 0, 1e-6);
  };
  expect(floor, riser, EdgeShape::kConcave, 90, flight.width, flight.rise);
  expect(riser, tread, EdgeShape::kConvex, 90, flight.width, flight.rise);
  expect(floor, tread, EdgeShape::kStep, 0, flight.width + 2 * flight.going, flight.rise);
  expect(floor, ramp, EdgeShape::kConcave, std::atan(flight.rise) * 180 / kPi, 1.6, 0);
  expect(floor, wall, EdgeShape::kConcave, 90, 15.7, 3.2);
  EXPECT_EQ(mapped.Between(floor, on(world.places.at("table"))), nullptr);
}

TEST(Map, TellsAFloorFromACeilingOnEachStorey) {
  sim::WorldBuilder builder;
  builder.AddRoom({0, 0, 0}, {6, 5, 2.6});
  builder.AddRoom({0, 0, 2.9}, {6, 5, 5.5});
  const sim::World world = builder.Build();
  const Mapped mapped = Map(MapOf(world, 40'000), Labels::kTrue);
  for (const double z : {0., 2.9}) {
    EXPECT_EQ(mapped.On(world, {1, 1, z}).kind, RegionKind::kLevel);
    EXPECT_EQ(mapped.On(world, {1, 1, z + 2.6}).kind, RegionKind::kCeiling);
  }
}

TEST(Staircases, AreMeasuredAndLinkedWithoutTheirRisers) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    sim::Random random(seed);
    const sim::Flight flight{.heading = sim::Turn(kX, random.Uniform(0, 7)),
                             .steps = 3 + static_cast<int>(seed),
                             .rise = random.Uniform(0.1, 0.2),
                             .going = random.Uniform(0.25, 0.4),
                             .width = random.Uniform(0.9, 2)};
    sim::World world = sim::LoneStaircase(flight);
    if (seed % 2 == 0) std::erase_if(world.faces, [](const sim::Face& face) { return face.normal().z < 0.5; });
    const Mapped mapped = Map(MapOf(world, 60'000, seed), Labels::kTrue);
    ASSERT_EQ(mapped.result.staircases.size(), 1);
    const Staircase& found = mapped.result.staircases[0];
    EXPECT_NEAR(found.rise, flight.rise, 0.003);
    EXPECT_NEAR(found.going, flight.going, 0.005);
    EXPECT_NEAR(found.width, flight.width, 0.06);
    EXPECT_GT(Dot(ToVec3(found.heading), flight.heading), 0.999);
    EXPECT_EQ(found.steps, flight.steps);
    EXPECT_EQ(found.top, mapped.On(world, world.places.at("landing")).id);
    ASSERT_EQ(found.treads.size(), flight.steps - 1);
    const Region* below = &mapped.result.regions.at(found.bottom - 1);
    for (const std::uint32_t id : found.treads) {
      const Region& tread = mapped.result.regions[id - 1];
      EXPECT_NEAR(tread.centroid[2] - below->centroid[2], flight.rise, 0.01);
      EXPECT_NE(mapped.Between(*below, tread), nullptr);
      below = &tread;
    }
  }
}

TEST(Staircases, AreNotSeenInRoomsOrShelvesWithoutThem) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const sim::World world = sim::FurnishedRoom(seed, 1, false);
    EXPECT_TRUE(Map(MapOf(world, 150'000), Labels::kFound).result.staircases.empty());
    EXPECT_TRUE(Map(sim::Capture(world, sim::SpinningLidar(), seed), Labels::kFound).result.staircases.empty());
  }
  sim::WorldBuilder shelves;
  for (int i = 0; i < 6; ++i) shelves.AddFace(kZ * (0.2 * i), kX * 0.3, kY * 1.5);
  EXPECT_TRUE(Map(MapOf(shelves.Build(), 10'000), Labels::kTrue).result.staircases.empty());
}

TEST(Up, IsDoubtedForACloudOnItsSideUnlessGiven) {
  const sim::World world = sim::FurnishedRoom(5);
  for (sim::Scan scan : {sim::Capture(world, sim::DepthCamera(240, 320), 1), MapOf(world, 200'000)}) {
    Setting setting;
    setting.options.navigation.route.emplace();
    EXPECT_FALSE(Map(scan, Labels::kFound, setting).result.up_implausible);
    for (auto& p : scan.points) p = {-p[1], -p[2], p[0]};
    const Result assumed = Map(scan, Labels::kFound, setting).result;
    EXPECT_TRUE(assumed.up_implausible);
    EXPECT_THAT(assumed.route.value().reason, HasSubstr("give the up direction"));
    setting.up = {0, -1, 0};
    const Result given = Map(scan, Labels::kFound, setting).result;
    EXPECT_FALSE(given.up_implausible);
    EXPECT_EQ(given.staircases.size(), 1);
  }
}

TEST(Map, IsTheSameOnAnyThreadsAndScalesWithUnitAndOrigin) {
  const sim::World world = sim::PlatformHall(4);
  sim::Scan scan = MapOf(world, 300'000);
  Setting setting;
  setting.options.navigation = {Robot::Legged(),
                                {{ToArray(world.places.at("start")), ToArray(world.places.at("platform"))}}};
  const Result metres = Map(scan, Labels::kTrue, setting).result;
  setting.threads = 1;
  const Result alone = Map(scan, Labels::kTrue, setting).result;
  EXPECT_TRUE(std::ranges::equal(metres.regions, alone.regions, {}, &Region::area, &Region::area));
  EXPECT_TRUE(std::ranges::equal(metres.edges, alone.edges, {}, &Edge::boundary, &Edge::boundary));
  EXPECT_EQ(metres.route.value().path, alone.route.value().path);

  for (auto& p : scan.points) p = {p[0] * 1000, p[1] * 1000, p[2] * 1000};
  setting.options.unit = Unit::kMillimetre;
  setting.origin = {5e8, 6e9, 1e5};
  const auto moved = [&](const char* place) { return ToArray(world.places.at(place) * 1000 + ToVec3(setting.origin)); };
  setting.options.navigation.route = {moved("start"), moved("platform")};
  const Result far = Map(scan, Labels::kTrue, setting).result;
  EXPECT_NEAR(far.regions[0].area / 1e6, metres.regions[0].area, 0.1);
  EXPECT_EQ(far.edges.size(), metres.edges.size());
  EXPECT_NEAR(far.staircases.at(0).going / 1000, metres.staircases.at(0).going, 0.002);
  EXPECT_EQ(far.route.value().regions, metres.route.value().regions);
  EXPECT_NEAR(far.route.value().length / 1000, metres.route.value().length, 0.1);
}

}  // namespace
}  // namespace facet
