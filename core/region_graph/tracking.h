#pragma once

#include "core/result.h"

namespace facet {

struct Tracked {
  std::vector<std::uint64_t> ids;  // For each region; 0 if it is not planar.
  Tracks tracks;                   // For the next frame.
};

// Gives each planar region the id of the track whose plane it lies in and whose extent it touches, or a new one. The
// regions need their outlines. `metres` is the length of the cloud's unit.
Tracked FollowTracks(const std::vector<Region>& regions, const Tracking& tracking, double metres);

}  // namespace facet
