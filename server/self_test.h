#pragma once

#include "core/segmenter.h"

namespace facet::server {

// Segments a floor and a wall, and checks that they are found. It also loads the kernels and sizes the buffers for a
// LiDAR's frame of up to `max_points`.
absl::Status SelfTest(Segmenter& segmenter, std::uint64_t max_points);

}  // namespace facet::server
