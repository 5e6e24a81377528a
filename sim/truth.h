#pragma once

#include <map>
#include <utility>
#include <vector>

#include "sim/world.h"

// What a perfect map of a world would hold. Its stair sizes are World::flights.
namespace facet::sim {

// The visible area of each plane, indexed by its id, within about 0.5%.
std::vector<double> PlaneAreas(const World& world);

// For each pair of planes that meet along a line, lower id first: the length of that line, within a few centimetres.
std::map<std::pair<std::int32_t, std::int32_t>, double> Contacts(const World& world);

// The id of the plane that a point lies on, or 0.
std::int32_t PlaneAt(const World& world, Vec3d point);

}  // namespace facet::sim
