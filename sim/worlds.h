#pragma once

#include "sim/world.h"

// Ready-made worlds. Sizes and furniture vary with the seed; the floor is at z = 0.
namespace facet::sim {

// A room of about 14 by 10 m with stairs (ahead of "start", along x), a ramp, boxes, tables, balls, a pole and cables.
// More rooms stand beside the first, for large maps.
World FurnishedRoom(std::uint64_t seed, int rooms = 1, bool stairs = true);

// One flight on an open patch of floor, ahead of "start". Its top is "landing".
World LoneStaircase(const Flight& flight = {});

// Open ground out to 90 m around "start", with vehicles, buildings, trees, poles and cables.
World Yard(std::uint64_t seed);

// A hall, 16 by 10 m, for routes. From "start", "platform" is reached by stairs and, if asked for, by a ramp; "annex"
// through a doorway 1 m wide; and "alcove", beyond the annex, under a beam 0.9 m above the floor. "pit" (0.6 m deep)
// and "table" cannot be reached. "stairs" and "ramp" are halfway up each.
World PlatformHall(std::uint64_t seed, bool ramp = true);

}  // namespace facet::sim
