#pragma once

#include "core/planes/scene.h"

namespace facet::FACET_BACKEND {

// How sure each sample is of the plane it lies in. In scratch memory.
struct Tangents {
  Span<Index> cores;     // The sample's cluster if it lies in that cluster's plane, or else kNone.
  Span<float> supports;  // About how many points around it lie in its tangent plane; kHuge in a core.
};

// Sharpens the scene's normals. Voting blurs them near edges, so a sample outside a core takes whichever puts most of
// its neighbours in its tangent plane: its own, or one of the scene's main directions.
Tangents FindTangents(Executor& executor, const Scene& scene, Partition clusters);

}  // namespace facet::FACET_BACKEND
