#pragma once

#include <vector>

#include "kernels/math/vec3.h"

namespace facet {

// At most `count` centres of unit directions, where a direction and its opposite are one: k-means from a seeded
// k-means++ start. There are fewer if the directions do not differ. With `join_split`, centres that only cut one
// direction's scatter in two become one.
std::vector<Vec3f> ClusterDirections(const std::vector<Vec3f>& directions, Index count, std::uint64_t seed,
                                     bool join_split);

}  // namespace facet
