#pragma once

#include "core/clustering/shape.h"
#include "core/planes/scene.h"

namespace facet::FACET_BACKEND {

struct Bodies {
  Partition samples;
  Span<Shape> shapes;
};

// Gathers the samples that are in no facet into bodies, and leaves out the small ones. By its saliencies a body is
// clutter, as a bush is, or a curved sheet, as a car is. With `veils`, sheets may be flying pixels and are left out
// too. In scratch memory.
Bodies GatherBodies(Executor& executor, const Scene& scene, Partition facets, Span<std::int32_t> verdicts,
                    Index min_points, bool veils);

}  // namespace facet::FACET_BACKEND
