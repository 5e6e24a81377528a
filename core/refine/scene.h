#pragma once

#include "core/partition.h"
#include "core/refine/part.h"
#include "core/voting.h"

namespace facet::FACET_BACKEND {

// What every step of the refinement reads.
struct Scene {
  Samples samples;
  Graph graph;
  Span<Tensor> tensors;
};

std::vector<Part> SumParts(Executor& executor, const Scene& scene, Partition partition);
std::vector<Contact<Seam>> FindSeams(Executor& executor, const Scene& scene, Partition partition);

}  // namespace facet::FACET_BACKEND
