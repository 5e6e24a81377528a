#include "sim/scenes/parts.h"

namespace facet::sim {
namespace {

constexpr std::size_t kPointsPerHall = 500'000;
constexpr int kClumps = 15;

Scene Scanned(const World& world, Sensor sensor, Vec3d position, Random& random) {
  sensor.clumps = kClumps;
  sensor.backdrop = 80;
  return SeenFrom(world, sensor, {position, random.Uniform(-0.35, 0.35)}, random);
}

Scene InHall(const Sensor& sensor, std::uint64_t seed) {
  Random random(seed);
  WorldBuilder builder;
  const Vec3d spot = AddHall(builder, random, {});
  return Scanned(builder.Build(), sensor, spot + kZ * random.Uniform(1, 1.4), random);
}

// The lowest row is at `low` degrees, and the highest one row short of `high`.
Sensor Laser(Sensor::Type type, int rows, int columns, double low, double high, double noise) {
  return {type, rows, columns, high - low, (low + high - (high - low) / rows) / 2, 80, noise};
}

Scene Spin(std::uint64_t seed) { return InHall(Laser(Sensor::Type::kSpinningLidar, 128, 1024, -45, 45, 0.01), seed); }

Scene Nod(std::uint64_t seed) { return InHall(Laser(Sensor::Type::kNoddingLaser, 280, 720, -70, 70, 0.012), seed); }

Scene Depth(std::uint64_t seed) {
  Sensor sensor = DepthCamera();
  sensor.vertical_degrees = IdealCamera(sensor.rows, sensor.columns, 460, 0).vertical_degrees;
  return InHall(sensor, seed);
}

Scene OpenYard(std::uint64_t seed) {
  Random random(seed);
  WorldBuilder builder;
  builder.AddFace({-90, -90, 0}, kX * 180, kY * 180);
  const auto ring = [&](int count, double radius, Vec3d least, Vec3d most) {
    const double phase = random.Uniform();
    for (int i = 0; i < count; ++i) {
      const Vec3d centre = Turn(kX * (radius * random.Uniform(0.85, 1.25)), phase + 2 * kPi * i / count);
      AddTurnedBox(builder, random, centre, least, most);
    }
  };
  ring(7, 9, {1.6, 3, 1.4}, {2, 4.5, 2.2});  // Vehicles.
  ring(8, 30, {8, 8, 5}, {14, 14, 12});      // Buildings.
  for (int i = 0; i < 5; ++i) {
    const double angle = random.Uniform(0, 2 * kPi);
    const Vec3d pole = Turn(kX * (5 + 2 * angle), angle + 0.3);
    builder.AddSphere(Turn(kX * 16, angle) + kZ * 1.2, 1.2);
    builder.AddRod(pole, pole + kZ * 3, 0.04);
  }
  return Scanned(builder.Build(), Laser(Sensor::Type::kSpinningLidar, 64, 2048, -24.8, 2, 0.02), kZ * 1.75, random);
}

}  // namespace

Scene HallMap(std::uint64_t seed, std::size_t points) {
  Random random(seed);
  WorldBuilder builder;
  const int halls = Max(1, static_cast<int>(std::lround(1. * points / kPointsPerHall)));
  const int per_row = static_cast<int>(std::ceil(std::sqrt(halls)));
  std::vector<Vec3d> spots(halls);
  for (int i = 0; i < halls; ++i) {
    const int row = i / per_row, column = i % per_row;
    spots[i] = AddHall(builder, random, {18. * column, 13. * row, 0});
  }
  World world = builder.Build();
  world.spheres.clear();
  world.rods.clear();

  Scan strays;
  for (std::size_t i = 0; i < points / 400; ++i) {
    const Vec3d spot = spots[random.Below(halls)], stray = spot + Between(random, {-4, -2, 2.1}, {4, 2, 2.7});
    strays.Add(stray, {}, kOutlier, kOutlier);
    if (i < std::size_t(kClumps) * halls) strays.AddClump(stray, random);
  }
  const MapOptions options{.points = points - strays.points.size(), .noise = 0.006, .unevenness = 0.6, .outliers = 0};
  Scan scan = RegisteredMap(world, options, random.Seed());
  for (const auto [x, y, z] : strays.points) scan.Add({x, y, z}, {}, kOutlier, kOutlier);
  const double heading = -random.Uniform(0, kPi);
  return {InWorldFrame(std::move(scan), {Turn(-spots[0] - kZ, heading), heading})};
}

std::vector<NamedScene> SensorScenes() {
  return {{"spin", Spin},
          {"nod", Nod},
          {"map", [](std::uint64_t seed) { return HallMap(seed, kPointsPerHall); }},
          {"yard", OpenYard},
          {"depth", Depth}};
}

}  // namespace facet::sim
