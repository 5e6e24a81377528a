#include "sim/scenes/parts.h"

namespace facet::sim {
namespace {

constexpr std::int32_t kLeftKerb = 3, kRightKerb = 6;

// Separate faces, with no back, whose sides join into one plane each.
void AddOpenStairs(WorldBuilder& builder, Random& random, Vec3d foot) {
  const int steps = 6 + static_cast<int>(random.Below(4));
  const double rise = random.Uniform(0.16, 0.19), going = random.Uniform(0.27, 0.32);
  const Vec3d across = kY * 1.8;
  for (int step = 0; step < steps; ++step) {
    const Vec3d start = foot + kX * (going * step), top = kZ * (rise * (step + 1));
    const Vec3d depth = kX * (step + 1 < steps ? going : 1.2);
    builder.AddFace(start + kZ * (rise * step), kZ * rise, across);
    builder.AddFace(start + top, depth, across);
    builder.AddFace(start, depth, top);
    builder.AddFace(start + across, top, depth);
  }
}

void AddFurniture(WorldBuilder& builder, Random& random, Vec3d centre, bool table) {
  const Vec3d least{0.6, 0.6, 0.4}, most{1.4, 1.4, 1.9};
  if (random.Chance(0.2)) {
    const double radius = random.Uniform(least.x, most.x) / 2;
    builder.AddSphere(centre + kZ * radius, radius);
  } else if (table) {
    const Vec3d size = Between(random, least, most), along = Turn(kX, random.Uniform(0, kPi));
    const Vec3d u = along * size.x, v = Cross(kZ, along) * size.y;
    builder.AddFace(centre - (u + v) * 0.5 + kZ * 0.74, u, v);
    for (Vec3d leg : {u + v, u - v, v - u, -u - v}) {
      builder.AddRod(centre + leg * 0.42, centre + leg * 0.42 + kZ * 0.73, 0.02);
    }
  } else {
    AddTurnedBox(builder, random, centre, least, most);
  }
}

}  // namespace

Vec3d Between(Random& random, Vec3d low, Vec3d high) {
  return {random.Uniform(low.x, high.x), random.Uniform(low.y, high.y), random.Uniform(low.z, high.z)};
}

void AddTurnedBox(WorldBuilder& builder, Random& random, Vec3d centre, Vec3d least, Vec3d most) {
  const double angle = random.Uniform(0, kPi);
  const Vec3d size = Between(random, least, most), u = Turn(kX * size.x, angle), v = Turn(kY * size.y, angle);
  builder.AddShell(centre - (u + v) * 0.5, u, v, kZ * size.z);
}

Vec3d AddHall(WorldBuilder& builder, Random& random, Vec3d low) {
  const Vec3d size = Between(random, {13, 9, 3}, {17, 12, 4}), spot = low + Vec3d{size.x / 2 - 1, size.y / 2, 0};
  builder.AddRoom(low, low + size);
  AddOpenStairs(builder, random, spot + Vec3d{random.Uniform(1.8, 2.4), -0.9, 0});
  const double slope = Radians(random.Uniform(9, 16));
  builder.AddFace(spot + Vec3d{-1.5, -0.8, 0}, kY * 1.6, (kZ * std::sin(slope) - kX * std::cos(slope)) * 3);
  for (int i = 0; i < 5; ++i) {
    for (double y : {1.6, size.y - 1.6}) {
      AddFurniture(builder, random, low + Vec3d{1.6 + (size.x - 3.2) * i / 4, y, 0}, i % 2 == 1);
    }
  }
  return spot;
}

World RoomWithTwoBoxes() {
  WorldBuilder builder;
  builder.AddRoom({-4, -3, 0}, {5, 4, 2.8});
  builder.AddBox({1, 1, 0}, {2.2, 1.8, 0.75});
  builder.AddBox({-3, -2.5, 0}, {-2, -1.9, 1.8});
  return builder.Build();
}

World RoomCorner() {
  WorldBuilder builder;
  builder.AddRoom({-1, -3, 0}, {3.5, 2.5, 2.6});
  builder.AddBox({1.2, 0.6, 0}, {1.8, 1.2, 0.5});
  builder.AddBox({2, -0.3, 0}, {2.5, 0.2, 1});
  return builder.Build();
}

WorldBuilder Street(double kerb, double crown) {
  const Vec3d along = kX * 120;
  WorldBuilder builder;
  builder.AddRoad({-60, -4, 0}, along, kY * 8, crown);
  builder.AddFace({-60, 4, kerb}, along, kY * 3);
  builder.AddFace({-60, 4, 0}, along, kZ * kerb);
  builder.AddFace({-60, 7, kerb}, along, kZ * 8);
  builder.AddFace({-60, -7, kerb}, along, kY * 3);
  builder.AddFace({-60, -4, 0}, kZ * kerb, along);
  builder.AddFace({-60, -7, kerb}, kZ * 8, along);
  return builder;
}

Scene WithKerbsUnjudged(Scene scene) {
  Scan& scan = scene.scan;
  for (std::size_t i = 0; i < scan.labels.size(); ++i) {
    if (scan.labels[i] == kLeftKerb || scan.labels[i] == kRightKerb) scan.pieces[i] = 0;
  }
  return scene;
}

Scene SeenFrom(const World& world, const Sensor& sensor, const Pose& pose, Random& random) {
  Scene scene{Capture(world, sensor, pose, random.Seed())};
  if (sensor.type == Sensor::Type::kDepthCamera) {
    const double focal = sensor.rows / (2 * std::tan(Radians(sensor.vertical_degrees) / 2));
    scene.camera = {sensor.rows, sensor.columns, focal, 0, Radians(sensor.pitch_degrees)};
  }
  return scene;
}

}  // namespace facet::sim
