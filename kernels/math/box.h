#pragma once

#include "kernels/math/vec3.h"

namespace facet {

struct Box {
  Vec3f low{kHuge, kHuge, kHuge}, high{-kHuge, -kHuge, -kHuge};

  FACET_HD void operator+=(const Box& other) {
    low = {Min(low.x, other.low.x), Min(low.y, other.low.y), Min(low.z, other.low.z)};
    high = {Max(high.x, other.high.x), Max(high.y, other.high.y), Max(high.z, other.high.z)};
  }
  // Never more than the computed squared distance to a point inside.
  FACET_HD float SquaredDistance(float x, float y, float z) const {
    return Square(x - Clamp(x, low.x, high.x)) + Square(y - Clamp(y, low.y, high.y)) +
           Square(z - Clamp(z, low.z, high.z));
  }
  FACET_HD float SquaredDistance(const Box& other) const {
    return Box{low - other.high, high - other.low}.SquaredDistance(0, 0, 0);
  }
};

}  // namespace facet
