#pragma once

#include "core/load/cloud.h"
#include "core/result.h"
#include "kernels/executor/algorithms.h"

namespace facet::FACET_BACKEND {

// A cloud as the segmentation leaves it.
struct LabelledCloud {
  Cloud cloud;
  Span<std::int32_t> labels;  // One for each of the cloud's points.
  Groups regions;             // The points of result.regions[r], whose label is r + 1.
};

// Completes a result whose parameters, regions (but for area and kind) and edges (pairs that touch) are filled in.
void BuildMap(Executor& executor, const Frame& frame, const LabelledCloud& labelled, Result& result);

}  // namespace facet::FACET_BACKEND
