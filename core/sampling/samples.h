#pragma once

#include "core/load/cloud.h"
#include "core/noise/survey.h"
#include "kernels/math/symmetric3.h"

namespace facet::FACET_BACKEND {

// The cloud thinned: each sample stands for the points of one octree cell. Cells are large where the points lie flat
// within the noise and small near edges and strays, and none is smaller than the noise, however crowded.
struct Samples {
  Span<Index> first_point;  // One entry more than there are samples.
  Span<Vec3f> positions;    // The mean of each cell's points.
  Span<Symmetric3<float>> covariances;
  Span<Lengths> lengths;

  FACET_HD Index size() const { return positions.size(); }
  FACET_KERNEL Index PointsIn(Index s) const { return first_point[s + 1] - first_point[s]; }
};

// No cell mixes points whose `apart` differs; it is empty or has an entry for each point.
Samples SampleCloud(Executor& executor, const Cloud& cloud, const Survey& survey, Span<std::int32_t> apart);

}  // namespace facet::FACET_BACKEND
