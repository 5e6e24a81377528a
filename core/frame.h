#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace facet {

using Vector3 = std::array<double, 3>;

// The most points a frame can hold: indices are 32 bits, and some arrays hold several entries a point.
inline constexpr std::uint32_t kMaxFramePoints = 120'000'000;

// Where x, y and z lie in a point's bytes. They are little-endian and need no alignment.
struct PointLayout {
  enum class Scalar { kFloat32, kFloat64, kInt16 };
  // As an int16 coordinate, marks the point invalid.
  static constexpr std::int16_t kInvalidInt16 = INT16_MIN;

  Scalar scalar = Scalar::kFloat32;
  std::uint32_t stride = 12;
  std::array<std::uint32_t, 3> offsets = {0, 4, 8};
  double step = 1;  // The length of one count of an int16 coordinate.
};

// One cloud. It views the caller's memory.
struct Frame {
  std::vector<std::string_view> chunks;  // Joined, they are `points * layout.stride` bytes; they may split anywhere.
  std::uint32_t points = 0;
  PointLayout layout;
  Vector3 origin = {};               // Added to every point.
  std::optional<Vector3> viewpoint;  // The sensor's position, origin included. Unset: tried at 0,0,0.
  std::optional<Vector3> up;         // Unset: +z.
  // If set, these labels, one a point, are described and scored in place of Facet's own.
  std::optional<std::span<const std::int32_t>> given_labels;
};

// Views packed x, y, z floats as a frame.
inline Frame FrameOf(std::span<const std::array<float, 3>> points) {
  return {.chunks = {{reinterpret_cast<const char*>(points.data()), points.size_bytes()}},
          .points = static_cast<std::uint32_t>(points.size())};
}

}  // namespace facet
