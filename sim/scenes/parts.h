#pragma once

#include "sim/scenes/scene.h"

// What several kinds of scene are made from.
namespace facet::sim {

// Each coordinate is uniform between the two.
Vec3d Between(Random& random, Vec3d low, Vec3d high);

// A box's shell, standing on `centre` and turned at random, with a size between the two given.
void AddTurnedBox(WorldBuilder& builder, Random& random, Vec3d centre, Vec3d least, Vec3d most);

// A hall with stairs, a ramp, boxes, tables and balls. Returns a free spot on its floor, with the stairs along x.
Vec3d AddHall(WorldBuilder& builder, Random& random, Vec3d low);

// 9 by 7 m around the origin, with two boxes.
World RoomWithTwoBoxes();

// A room's corner and two boxes, for a camera 1 m above the origin.
World RoomCorner();

// 120 m along x: a road 8 m wide, and on each side a kerb, a pavement 3 m wide and a facade.
WorldBuilder Street(double kerb, double crown = 0);
inline constexpr std::int32_t kRoad = 1, kStreetPlanes = 7;
// Kerb faces are one or two scan lines high, so they are not judged.
Scene WithKerbsUnjudged(Scene scene);

// In the sensor's frame. A plane that something cuts in two counts as two.
Scene SeenFrom(const World& world, const Sensor& sensor, const Pose& pose, Random& random);

}  // namespace facet::sim
