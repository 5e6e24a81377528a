#pragma once

#include <cstring>

#include "core/load/crop.h"

namespace facet {

// Reads a point from its bytes, on the host or the device.
class Decoder {
 public:
  Decoder(const Frame& frame, const Options& options)
      : scalar_(frame.layout.scalar),
        offsets_{frame.layout.offsets[0], frame.layout.offsets[1], frame.layout.offsets[2]},
        step_(frame.layout.step),
        origin_(ToVec3(frame.origin)),
        crop_(frame, options) {}

  // Less the frame's origin.
  FACET_HD Vec3d operator()(const char* point) const {
    return {Coordinate(point + offsets_.x), Coordinate(point + offsets_.y), Coordinate(point + offsets_.z)};
  }

  FACET_HD bool IsValid(Vec3d p) const {
    const bool finite = std::abs(p.x) <= kFarthest && std::abs(p.y) <= kFarthest && std::abs(p.z) <= kFarthest;
    // A quantised point may round to 0,0,0, and has its own mark.
    const bool no_return = p == -origin_ && scalar_ != PointLayout::Scalar::kInt16;
    return finite && !no_return && !(crop_.active() && crop_.Ignores(p + origin_));
  }

 private:
  static constexpr double kFarthest = 1e15;  // Its square fits a float.

  template <class T>
  FACET_HD static T Read(const char* bytes) {
    T value;
    memcpy(&value, bytes, sizeof value);
    return value;
  }

  FACET_HD double Coordinate(const char* bytes) const {
    if (scalar_ == PointLayout::Scalar::kFloat32) return Read<float>(bytes);
    if (scalar_ == PointLayout::Scalar::kFloat64) return Read<double>(bytes);
    const auto count = Read<std::int16_t>(bytes);
    return count == PointLayout::kInvalidInt16 ? 2 * kFarthest : count * step_;
  }

  PointLayout::Scalar scalar_;
  Vec3<std::uint32_t> offsets_;
  double step_;
  Vec3d origin_;
  Crop crop_;
};

}  // namespace facet
