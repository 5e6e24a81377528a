#pragma once

#include <vector>

#include "core/clustering/contact.h"
#include "core/refine/misfit.h"
#include "core/refine/planes.h"

namespace facet {

using Trials = std::vector<Contact<Trial>>;

// Parts gathered into regions.
struct Merged {
  std::vector<Index> numbers;  // Each part's region, or kNone.
  std::vector<Plane> planes;   // Of each region.
};

// Joins touching parts, the best fitting first, while each lies in their common plane within the measured noise. What
// is then too small, too narrow or too thick to be a plane is in no region.
Merged MergeCoplanar(std::vector<Candidate> candidates, Trials trials, Index min_points);

// Adds empty seams from each facet made of scan lines to the larger ones near it, since the next line of its surface
// may be further off than all its samples' neighbours.
void AddBridges(const std::vector<Candidate>& facets, Trials& trials);

}  // namespace facet
