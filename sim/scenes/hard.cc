#include <algorithm>

#include "sim/scenes/parts.h"

namespace facet::sim {
namespace {

double AnyHeading(Random& random) { return random.Uniform(0, 2 * kPi); }

// The cloud keeps the world's axes, and a plane is one however it is cut.
Scene AlongWorldAxes(const World& world, const Sensor& sensor, const Pose& pose, Random& random) {
  Scene scene = SeenFrom(world, sensor, pose, random);
  scene.scan = InWorldFrame(std::move(scene.scan), {{}, pose.yaw});
  scene.scan.pieces = scene.scan.labels;
  if (scene.camera) scene.camera->yaw = pose.yaw;
  return scene;
}

Scene CornerFrame(const Sensor& sensor, Random random) {
  return AlongWorldAxes(RoomCorner(), sensor, {kZ, Radians(random.Uniform(30, 40))}, random);
}

Scene StreetSweep(double kerb, double snow, double y, Random& random) {
  Sensor sensor = IdealLidar(64, -22.5, 22.5, 1024);
  sensor.max_range = 50;
  sensor.noise = 0.015;
  sensor.snow = snow;
  return WithKerbsUnjudged(AlongWorldAxes(Street(kerb).Build(), sensor, {{0, y, 1.8}, AnyHeading(random)}, random));
}

// Half a second of an upright dome LiDAR 0.4 m above a floor, which it hardly sees. +z is still up.
Scene DomeLidarUp(std::uint64_t seed) {
  Random random(seed);
  Sensor sensor = Sensor{Sensor::Type::kDomeLidar, 100, 1000, 59, 22.5}.Flawless();
  sensor.noise = 0.02;
  return AlongWorldAxes(RoomWithTwoBoxes(), sensor, {kZ * 0.4}, random);
}

// Veils of points join near edges to the background.
Scene FlyingPixels(std::uint64_t seed) {
  Sensor sensor = IdealCamera(240, 424, 215, -20);
  sensor.edge_blur = 1.5;
  sensor.depth_noise = 0.003;
  return CornerFrame(sensor, Random(seed));
}

Scene HeavySnow(std::uint64_t seed) {
  Random random(seed);
  return StreetSweep(0.15, 0.2, 1, random);
}

// The scan's own plane is no surface, so no point has a label.
Scene Laser2d(std::uint64_t seed) {
  Random random(seed);
  Sensor sensor = IdealLidar(1, 0, 0, 1440);
  sensor.noise = 0.01;
  Scene scene = AlongWorldAxes(RoomWithTwoBoxes(), sensor, {kZ * 0.3, AnyHeading(random)}, random);
  std::ranges::fill(scene.scan.pieces, 0);
  return scene;
}

// From the air, with a crease of 4 degrees.
Scene LowGable(std::uint64_t seed) {
  Random random(seed);
  const double rise = 6 * std::tan(Radians(2));
  WorldBuilder builder;
  builder.AddFace({0, 0, 5}, kX * 20, {0, 6, rise});
  builder.AddFace({0, 12, 5}, {0, -6, rise}, kX * 20);
  const Pose pose{{30, 20, 10}, AnyHeading(random)};
  return {InWorldFrame(SampleFaces(builder.Build(), 10, 0.03, random.Seed()), pose)};
}

// The kerbs are 5 cm high. The range noise of 15 mm is under 6 mm in height.
Scene LowKerb(std::uint64_t seed) {
  Random random(seed);
  Scene scene = StreetSweep(0.05, 0, random.Uniform(-0.3, 0.3), random);
  Scan& scan = scene.scan;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    // The blind circle is wider than the road.
    if (scan.labels[i] == kRoad && scan.points[i][0] < 0) scan.pieces[i] = kStreetPlanes + 1;
  }
  return scene;
}

// Five sweeps should give the planes of one.
Scene StillLidar(std::uint64_t seed) {
  Random random(seed);
  Sensor sensor = IdealLidar(16, -15, 15, 1800);
  sensor.noise = 0.015;
  sensor.sweeps = 5;
  return AlongWorldAxes(RoomWithTwoBoxes(), sensor, {kZ * 0.7, AnyHeading(random)}, random);
}

// Scanned from both sides. Its faces are 18 standard deviations apart, but under two point spacings.
Scene ThinBoard(std::uint64_t seed) {
  Random random(seed);
  WorldBuilder builder;
  builder.AddFace({-0.5, -0.7, 0}, kX * 2.5, kY * 1.4);
  builder.AddFace({0, 0, 0}, kX * 1.5, kZ * 1.5);
  builder.AddFace({0, 0.018, 0}, kZ * 1.5, kX * 1.5);
  const Pose pose{{3, 2, -1}, AnyHeading(random)};
  return {InWorldFrame(SampleFaces(builder.Build(), 10'000, 0.001, random.Seed()), pose)};
}

double DistanceToRim(const Face& face, Vec3d point) {
  const auto inset = [&](Vec3d edge) {
    const double along = Dot(point - face.corner, Normalized(edge));
    return Min(along, Norm(edge) - along);
  };
  return Max(Min(inset(face.u), inset(face.v)), 0.);
}

// The vertices of a simplified mesh: 200 times denser along the creases than in the middle of a face.
Scene UnevenMesh(std::uint64_t seed) {
  Random random(seed);
  WorldBuilder builder;
  builder.AddRoom({0, 0, 0}, {6, 4, 2.6});
  builder.AddShell({1, 1, 0}, kX * 1.2, kY * 0.8, kZ * 0.75);
  builder.AddShell({4, 2.5, 0}, kX * 1, kY * 0.6, kZ * 1.8);
  const World world = builder.Build();
  const Scan dense = SampleFaces(world, 2500, 0.002, random.Seed());
  Scan scan;
  for (std::size_t i = 0; i < dense.points.size(); ++i) {
    const Face& face = world.faces[dense.labels[i] - 1];  // Each is a plane of its own.
    const auto [x, y, z] = dense.points[i];
    if (random.Chance(0.005 + std::exp(-DistanceToRim(face, {x, y, z}) / 0.04))) {
      scan.Add({x, y, z}, face.normal(), face.plane, face.plane);
    }
  }
  return {InWorldFrame(std::move(scan), {{2, 1, -1}, AnyHeading(random)})};
}

// The error is 19 mm at 2 m.
Scene WavyStereo(std::uint64_t seed) {
  Sensor sensor = IdealCamera(240, 424, 215, -20);
  sensor.disparity_noise = 0.00465;
  sensor.correlation = 3;
  sensor.depth_step = 0.001;
  return CornerFrame(sensor, Random(seed));
}

}  // namespace

std::vector<NamedScene> HardScenes() {
  return {{"dome_lidar_up", DomeLidarUp}, {"flying_pixels", FlyingPixels}, {"heavy_snow", HeavySnow},
          {"laser_2d", Laser2d},          {"low_gable", LowGable},         {"low_kerb", LowKerb},
          {"still_lidar", StillLidar},    {"thin_board", ThinBoard},       {"uneven_mesh", UnevenMesh},
          {"wavy_stereo", WavyStereo}};
}

}  // namespace facet::sim
