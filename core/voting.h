#pragma once

#include "core/graph.h"

namespace facet::FACET_BACKEND {

// A sample's tensor, taken apart as in equation 2 of the segmentation paper.
struct Tensor {
  Vec3f normal;  // Unit, of either sign; zero for a sample that got no vote.
  float stick = 0, plate = 0, ball = 0;
};

// Sparse tensor voting among linked samples: a ball pass, then a stick pass with the normals it gave. The kernel size
// is `scale`, or else the distance to each sample's farthest link. In the first pass a cell's own points vote too.
Span<Tensor> Vote(Executor& executor, const Samples& samples, const Graph& graph, std::optional<float> scale);

// The median kernel size where no scale is given, from a few hundred samples.
float TypicalKernel(Executor& executor, const Samples& samples, const Graph& graph);

}  // namespace facet::FACET_BACKEND
