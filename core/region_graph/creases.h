#pragma once

#include <array>

#include "core/clustering/contact.h"
#include "core/region_graph/surface.h"

namespace facet {

// Two surfaces, by index, that may touch.
struct Pair {
  Index a = 0, b = 0;         // a < b, so a has more points.
  bool neighbouring = false;  // The segmentation found their samples side by side.
};

// Far more than any real scene has. Past it, the pairs of the smallest regions are left out.
inline constexpr std::size_t kMaxPairs = 2'000'000;

// The segmentation's pairs, and those whose outlines come within a cell or a step of each other, in order.
std::vector<Pair> FindPairs(const std::vector<OutlinedPlane>& surfaces, const std::vector<GroupPair>& neighbouring,
                            Vec3d up);

// Where two surfaces meet along the line that their planes share.
struct Crease {
  Vec3d point, direction;
  Intervals intervals;  // Empty if they do not meet.
  // For a and for b: the unit direction from the line into it, or zero if it carries on past the line.
  std::array<Vec3d, 2> into;
  std::array<double, 2> blur = {};  // How far noise moves its rim.

  Line In(const OutlinedPlane& surface) const { return {surface.Flat(point), surface.FlatDirection(direction)}; }
};

// One for each pair.
std::vector<Crease> FindCreases(const std::vector<OutlinedPlane>& surfaces, const std::vector<Pair>& pairs);

// Moves the sides of outlines onto the creases beside them, which are known far better than any rim of points.
void SnapToCreases(const std::vector<Pair>& pairs, std::vector<Crease>& creases, std::vector<OutlinedPlane>& surfaces);

}  // namespace facet
