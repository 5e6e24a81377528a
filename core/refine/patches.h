#pragma once

#include "core/refine/scene.h"
#include "core/voting.h"

namespace facet::FACET_BACKEND {

// Splits the paper's clusters into patches that each lie in one plane, and writes the scene's normals.
//
// The samples that lie in their cluster's plane stay together. Voting blurs the normals of the rest, which are near
// edges, so each takes whichever normal puts most of its neighbours in its tangent plane: its own or one of the scene's
// main directions. It then follows a better supported neighbour in that plane, so patches drain away from edges.
Partition SplitIntoPatches(Executor& executor, const Scene& scene, Span<Tensor> tensors, Partition clusters,
                           Span<Index> into);

}  // namespace facet::FACET_BACKEND
