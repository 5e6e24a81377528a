#pragma once

#include "core/clustering/partition.h"
#include "core/clustering/words.h"

namespace facet::FACET_BACKEND {

// Algorithm 1 of the segmentation paper, with the same result as its sequential form when equal weights go in order of
// sample and then of neighbour. Edges of weight zero always join, so they do so in parallel; and of the edges between
// two of the resulting groups only the lightest can, so the host takes just those in order.
// Samples with no normal are in no cluster. Unless the refinement is to follow, small clusters then join a neighbour,
// or are dropped for want of one.
Partition SegmentEfficiently(Executor& executor, const Samples& samples, const Graph& graph, Span<Tensor> tensors,
                             Span<std::int8_t> words, const Options& options);

}  // namespace facet::FACET_BACKEND
