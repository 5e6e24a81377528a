#pragma once

#include "core/clustering/partition.h"
#include "core/result.h"

namespace facet::FACET_BACKEND {

// Equations 8 and 9 of the segmentation paper over the samples that lie in regions. Equation 8 is the mean over
// regions, weighted by size, of three times the mean log distance between two of a region's samples. That mean is exact
// for a small region and comes from seeded pairs for a large one.
Score ScoreRegions(Executor& executor, Span<Vec3f> positions, Partition regions, const Options& options);

}  // namespace facet::FACET_BACKEND
