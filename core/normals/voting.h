#pragma once

#include "core/sampling/graph.h"

namespace facet::FACET_BACKEND {

// In the ball pass a sample votes once for each of its points, up to a limit, so that crowded spots do not drown the
// rest.
inline constexpr float kMostVoterWeight = 12;
// A cell's own points vote for it too, unless it is within this many noises across and so has the noise's shape.
inline constexpr float kOwnVoteRadius = 2;
inline constexpr float kMostOwnVotes = 32;

// A sample's tensor, taken apart as in equation 2 of the segmentation paper.
struct Tensor {
  Vec3f normal;  // Unit, of either sign; zero for a sample that got no vote.
  float stick = 0, plate = 0, ball = 0;
};

// Sparse tensor voting among linked samples: a ball pass, then a stick pass with the normals it gave, summed. The
// kernel size is `scale`, or else the distance to each sample's farthest link.
Span<Tensor> Vote(Executor& executor, const Samples& samples, const Graph& graph, std::optional<float> scale);

// The kernel size at a few hundred samples where no scale is given; 0 at one with no link. In scratch memory.
Span<float> SomeKernelSizes(Executor& executor, const Samples& samples, const Graph& graph);

}  // namespace facet::FACET_BACKEND
