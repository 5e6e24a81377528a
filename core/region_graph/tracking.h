#pragma once

#include "core/region_graph/graph.h"

namespace facet {

struct Tracked {
  std::vector<std::uint64_t> ids;  // For each region; 0 if it is curved or clutter.
  Tracks tracks;                   // For the next frame.
};

// Gives each region that faces one way the id of the track whose plane it lies in and whose extent it touches, or a new
// one.
Tracked FollowTracks(const RegionGraph& graph, const Tracking& tracking);

}  // namespace facet
