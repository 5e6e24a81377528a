#pragma once

#include <vector>

#include "core/contact.h"
#include "core/refine/part.h"

namespace facet {

// Parts gathered into regions.
struct Merged {
  std::vector<Index> numbers;  // Each part's region, or kNone.
  std::vector<Part> parts;     // Each region's sums.
};

// Joins touching parts, the best fitting first, while each lies in their common plane within the measured noise. What
// is then too small, too narrow or too thick to be a plane is in no region.
Merged MergeCoplanar(const std::vector<Part>& parts, std::vector<Contact<Seam>> seams, Index min_points);

// Adds empty seams from each facet made of scan lines to the larger ones near it, since the next line of its surface
// may be further off than all its samples' neighbours.
void AddBridges(const std::vector<Part>& facets, std::vector<Contact<Seam>>& seams);

}  // namespace facet
