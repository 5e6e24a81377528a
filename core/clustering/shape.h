#pragma once

#include <cstdint>

namespace facet {

enum class Shape : std::uint8_t {
  kPlane,
  kUndulating,  // It strays from its plane but faces one way all over, as a road does.
  kCurved,
  kClutter,  // Matter with no surface, such as foliage.
};

inline bool FacesOneWay(Shape shape) { return shape == Shape::kPlane || shape == Shape::kUndulating; }

}  // namespace facet
