#pragma once

#include "core/refine/scene.h"

namespace facet::FACET_BACKEND {

// Gives each sample the likeliest plane among its own and its neighbours', or none if it lies in none. Regions advance
// by one link a round.
void Relabel(Executor& executor, const Scene& scene, const std::vector<Plane>& planes, int rounds, Partition regions);

// For each region, how many of its points also lie in the plane of a larger neighbour.
std::vector<float> PointsExplainedElsewhere(Executor& executor, const Scene& scene, const std::vector<Plane>& planes,
                                            Partition regions);

}  // namespace facet::FACET_BACKEND
