#include "sim/scenes/parts.h"

// Where a flaw has a size, the seed draws it, so that no one setting fits a scene.
namespace facet::sim {
namespace {

Sensor CalibratedLidar(int beams, double low_degrees, double high_degrees, int columns) {
  Sensor sensor = IdealLidar(beams, low_degrees, high_degrees, columns);
  sensor.max_range = 50;
  sensor.noise = 0.015;
  sensor.dropouts = 0.02;
  sensor.beam_range_bias = 0.005;
  sensor.beam_elevation_bias_degrees = 0.01;
  return sensor;
}

Scene FromHallFloor(const Sensor& sensor, Random& random) {
  WorldBuilder builder;
  const Vec3d spot = AddHall(builder, random, {});
  return SeenFrom(builder.Build(), sensor, {spot + kZ * 1.2, random.Uniform(0, 2 * kPi)}, random);
}

// The mean cross-fall is 1.5 to 3%.
WorldBuilder CamberedStreet(Random& random) {
  const double kerb = random.Uniform(0.08, 0.15);
  return Street(kerb, random.Uniform(0.06, 0.12));
}

Scene FromCarRoof(const WorldBuilder& street, const Sensor& sensor, Random& random) {
  const Pose pose{{0, random.Uniform(-2, 2), 1.85}, random.Uniform(-0.2, 0.2)};
  return WithKerbsUnjudged(SeenFrom(street.Build(), sensor, pose, random));
}

// Boxes and a can on a table, under a structured-light camera whose depth comes in steps of 3 mm at 1 m.
Scene KinectTable(std::uint64_t seed) {
  Random random(seed);
  WorldBuilder builder;
  builder.AddFace({0.2, -0.7, 0}, kX * 1.1, kY * 1.4);
  for (Vec3d spot : {Vec3d{0.6, -0.2, 0}, Vec3d{0.6, 0.2, 0}, Vec3d{0.98, -0.25, 0}, Vec3d{0.98, 0.25, 0}}) {
    AddTurnedBox(builder, random, spot, {0.08, 0.06, 0.05}, {0.25, 0.18, 0.22});
  }
  builder.AddRod({0.8, 0, 0}, {0.8, 0, 0.16}, 0.04);
  Sensor sensor = IdealCamera(480, 640, 525, -random.Uniform(35, 50));
  sensor.disparity_noise = 0.0015;
  sensor.disparity_step = 0.00285;
  sensor.depth_step = 0.001;
  sensor.correlation = random.Uniform(1.5, 4);
  return SeenFrom(builder.Build(), sensor, {kZ * random.Uniform(0.6, 0.8)}, random);
}

// Long waves of error and flying pixels together.
Scene StereoRoom(std::uint64_t seed) {
  Random random(seed);
  Sensor sensor = IdealCamera(240, 424, 215, -random.Uniform(10, 30));
  sensor.disparity_noise = random.Uniform(0.002, 0.005);
  sensor.correlation = random.Uniform(1, 10);
  sensor.edge_blur = 1;
  sensor.depth_step = 0.001;
  return SeenFrom(RoomCorner(), sensor, {kZ, Radians(random.Uniform(10, 45))}, random);
}

// Each beam's bias is as large as its noise, or larger, so walls are ribbed.
Scene BiasedBeams(std::uint64_t seed) {
  Random random(seed);
  Sensor sensor = CalibratedLidar(64, -30, 30, 1024);
  sensor.noise = 0.008;
  sensor.beam_range_bias = random.Uniform(0.008, 0.02);
  sensor.beam_elevation_bias_degrees = 0.05;
  return FromHallFloor(sensor, random);
}

Scene RepeatedSweeps(std::uint64_t seed) {
  Random random(seed);
  Sensor sensor = CalibratedLidar(16 << random.Below(3), -20, 20, 512);
  sensor.sweeps = 2 + static_cast<int>(random.Below(7));
  return FromHallFloor(sensor, random);
}

// The road is one surface from kerb to kerb, though it is no plane.
Scene CamberedRoad(std::uint64_t seed) {
  Random random(seed);
  return FromCarRoof(CamberedStreet(random), CalibratedLidar(64, -24.8, 2, 2048), random);
}

// The rings on the road are a metre or more apart.
Scene SparseRoad(std::uint64_t seed) {
  Random random(seed);
  return FromCarRoof(CamberedStreet(random), CalibratedLidar(16, -15, 15, 1800), random);
}

// Trees and bushes on both pavements.
Scene LeafyStreet(std::uint64_t seed) {
  Random random(seed);
  WorldBuilder street = CamberedStreet(random);
  for (double y : {-5.3, 5.3}) {
    for (int i = -3; i <= 3; ++i) {
      const Vec3d foot{9 * i + random.Uniform(-2, 2), y, 0};
      const double crown = random.Uniform(1.1, 1.6), bush = random.Uniform(0.5, 0.9);
      street.AddRod(foot, foot + kZ * 2.5, 0.12);
      street.AddFoliage({{foot + kZ * (1.8 + crown), crown}, random.Uniform(0.3, 0.8)});
      street.AddFoliage({{foot + Vec3d{4.5, 0, 0.15 + bush}, bush}, random.Uniform(0.08, 0.25)});
    }
  }
  return FromCarRoof(street, CalibratedLidar(64, -22.5, 22.5, 1024), random);
}

// The walls run across the grid, so they come out stepped.
Scene VoxelMap(std::uint64_t seed) {
  return {SnappedToVoxels(HallMap(seed, 250'000).scan, Random(~seed).Uniform(0.04, 0.08))};
}

// Three doors stand 15 to 35 mm proud of their walls, under 10 mm of noise.
Scene DoorInWall(std::uint64_t seed) {
  Random random(seed);
  WorldBuilder builder;
  builder.AddRoom({-3, -2.5, 0}, {3, 2.5, 2.6});
  for (const auto& [quarter_turns, wall] : {std::pair{0, 3.}, {1, 2.5}, {2, 3.}}) {
    const Vec3d out = Turn(kX, quarter_turns * kPi / 2), along = Cross(kZ, out);
    const double proud = random.Uniform(0.015, 0.035);
    builder.AddShell(out * (wall - proud) + along * random.Uniform(-1.5, 0.6), out * proud, along * 0.9, kZ * 2.05);
  }
  Sensor sensor = IdealLidar(128, -45, 45, 1024);
  sensor.noise = 0.01;
  return SeenFrom(builder.Build(), sensor, {kZ * 1.2, random.Uniform(0, 2 * kPi)}, random);
}

}  // namespace

std::vector<NamedScene> RealisticScenes() {
  return {{"kinect_table", KinectTable},       {"stereo_room", StereoRoom},     {"biased_beams", BiasedBeams},
          {"repeated_sweeps", RepeatedSweeps}, {"cambered_road", CamberedRoad}, {"sparse_road", SparseRoad},
          {"leafy_street", LeafyStreet},       {"voxel_map", VoxelMap},         {"door_in_wall", DoorInWall}};
}

}  // namespace facet::sim
