#pragma once

#include <string>

#include "core/region_graph/surface.h"

namespace facet {

// The regions with their outlines and kinds, and how they touch.
struct RegionGraph {
  std::vector<Region> regions;
  std::vector<Edge> edges;
  std::vector<Staircase> staircases;
  bool edges_left_out = false;  // There were more than kMaxPairs.
  std::string doubt_about_up;   // Why the assumed up direction does not fit, if it does not.

  Space space;
  std::vector<OutlinedPlane> surfaces;  // The regions again, in that space.
};

}  // namespace facet
