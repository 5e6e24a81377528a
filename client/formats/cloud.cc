#include "client/formats/cloud.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace facet::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

// `size` is a compile-time constant for the common fields, which turns memcpy into one move.
void CopyColumn(const char* from, std::size_t from_stride, char* to, std::size_t to_stride, std::size_t points,
                auto size) {
  for (std::size_t i = 0; i < points; ++i) std::memcpy(to + i * to_stride, from + i * from_stride, size);
}

template <std::size_t kSize>
constexpr std::integral_constant<std::size_t, kSize> kFixed;

}  // namespace

std::optional<std::array<double, 3>> Cloud::Viewpoint() const {
  if (pose[0] == 0 && pose[1] == 0 && pose[2] == 0) return std::nullopt;
  return {{pose[0], pose[1], pose[2]}};
}

Bytes Cloud::PackedPositions() const {
  const std::vector<Field> xyz(fields.begin(), fields.begin() + 3);
  const std::size_t size = xyz[0].size();
  const char* first = xyz[0].At(0);
  if (xyz[0].stride == 3 * size && xyz[1].At(0) == first + size && xyz[2].At(0) == first + 2 * size) {
    return {{first, points * 3 * size}, xyz[0].bytes.owner};
  }
  std::string packed(points * 3 * size, '\0');
  Interleave(xyz, 0, points, packed.data());
  return Bytes::Own(std::move(packed));
}

std::size_t RecordSize(const std::vector<Field>& fields) {
  std::size_t size = 0;
  for (const Field& field : fields) size += field.size();
  return size;
}

void Interleave(const std::vector<Field>& fields, std::size_t begin, std::size_t end, char* records) {
  constexpr std::size_t kCachedPoints = 512;
  const std::size_t record = RecordSize(fields);
  for (std::size_t first = begin; first < end; first += kCachedPoints) {
    char* to = records + (first - begin) * record;
    for (const Field& field : fields) {
      const auto copy = [&](auto size) {
        CopyColumn(field.At(first), field.stride, to, record, std::min(kCachedPoints, end - first), size);
      };
      const std::size_t size = field.size();
      size == 4 ? copy(kFixed<4>) : size == 1 ? copy(kFixed<1>) : size == 8 ? copy(kFixed<8>) : copy(size);
      to += size;
    }
  }
}

void NarrowPositions(Cloud& cloud) {
  if (cloud.fields[0].type == Scalar::kFloat32) return;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  double error = 0;
  double extent = 0;
  for (int axis = 0; axis < 3; ++axis) {
    double low = kInfinity;
    double high = -kInfinity;
    for (std::size_t i = 0; i < cloud.points; ++i) {
      const auto value = Load<double>(cloud.fields[axis].At(i));
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
      error = std::max(error, std::abs(static_cast<float>(value) - value));
    }
    extent = std::max(extent, high - low);
  }
  if (error > std::min(1e-4, 1e-5 * extent)) return;
  for (int axis = 0; axis < 3; ++axis) {
    Field& field = cloud.fields[axis];
    field = Field::Of(field.name, Values<float>(field, cloud.points));
  }
}

}  // namespace facet::formats
