#pragma once

#include "core/clustering/partition.h"
#include "core/clustering/shape.h"

namespace facet::FACET_BACKEND {

// A region for each point. Labels count from 1, in no particular order.
struct Labelling {
  Span<std::int32_t> labels;
  Partition samples;          // Group g has label g + 1.
  std::vector<Shape> shapes;  // Of each group; if empty, judged by thickness.
};

// Gives each point its sample's group, or else its sample's verdict.
Labelling SpreadToPoints(Executor& executor, const Cloud& cloud, const Samples& samples, Partition groups,
                         Span<std::int32_t> verdicts);

}  // namespace facet::FACET_BACKEND
