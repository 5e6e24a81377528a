#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace facet::formats {

enum class Scalar { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64, kFloat32, kFloat64 };

// Calls `visit` with a zero of the scalar's C++ type.
template <class Visit>
constexpr decltype(auto) WithType(Scalar type, Visit&& visit) {
  // clang-format off
  switch (type) {  // NOLINTBEGIN(bugprone-branch-clone): each branch passes another type.
    case Scalar::kInt8: return visit(std::int8_t{});
    case Scalar::kUint8: return visit(std::uint8_t{});
    case Scalar::kInt16: return visit(std::int16_t{});
    case Scalar::kUint16: return visit(std::uint16_t{});
    case Scalar::kInt32: return visit(std::int32_t{});
    case Scalar::kUint32: return visit(std::uint32_t{});
    case Scalar::kInt64: return visit(std::int64_t{});
    case Scalar::kUint64: return visit(std::uint64_t{});
    case Scalar::kFloat32: return visit(float{});
    default: return visit(double{});
  }  // NOLINTEND(bugprone-branch-clone)
  // clang-format on
}

constexpr std::size_t SizeOf(Scalar type) {
  return WithType(type, [](auto zero) { return sizeof(zero); });
}

template <class T>
constexpr Scalar ScalarOf() {
  auto type = Scalar::kInt8;
  while (!WithType(type, [](auto zero) { return std::is_same_v<decltype(zero), T>; })) {
    type = static_cast<Scalar>(static_cast<int>(type) + 1);
  }
  return type;
}

template <class T>
T Load(const char* unaligned) {
  T value;
  std::memcpy(&value, unaligned, sizeof(T));
  return value;
}

inline double LoadAsDouble(Scalar type, const char* unaligned) {
  return WithType(type, [=](auto zero) { return static_cast<double>(Load<decltype(zero)>(unaligned)); });
}

// Bytes, and a share in whatever holds them.
struct Bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;

  template <class Container>
  static Bytes Own(Container container) {
    auto held = std::make_shared<const Container>(std::move(container));
    return {{reinterpret_cast<const char*>(held->data()), held->size() * sizeof(typename Container::value_type)}, held};
  }
  Bytes From(std::size_t offset) const { return {view.substr(std::min(offset, view.size())), owner}; }
};

// One little-endian attribute of every point. It is a strided view, so a binary file's records are never copied.
struct Field {
  std::string name;
  Scalar type = Scalar::kFloat32;
  std::size_t count = 1;   // Values a point.
  std::size_t stride = 0;  // Bytes from one point to the next.
  Bytes bytes;

  template <class T>
  static Field Of(std::string name, std::vector<T> values) {
    return {std::move(name), ScalarOf<T>(), 1, sizeof(T), Bytes::Own(std::move(values))};
  }
  std::size_t size() const { return SizeOf(type) * count; }
  const char* At(std::size_t point) const { return bytes.view.data() + point * stride; }
  double Value(std::size_t point) const { return LoadAsDouble(type, At(point)); }
  // The single value of another type that lies `offset` bytes into each point's entry.
  Field Part(std::string part_name, Scalar part_type, std::size_t offset) const {
    return {std::move(part_name), part_type, 1, stride, bytes.From(offset)};
  }
};

// A PLY file's faces and other elements, as header lines and little-endian data.
struct Mesh {
  std::string header;
  std::string data;
};

struct Cloud {
  std::size_t points = 0;
  std::size_t height = 1;  // Rows of an organised cloud; it divides `points`.
  // As read, the first three are x, y and z, all float32 or all float64. Names are distinct and hold no spaces.
  std::vector<Field> fields;
  // The sensor's position and its quaternion w, x, y, z, as a PCD file states them.
  std::array<double, 7> pose = {0, 0, 0, 1, 0, 0, 0};
  Mesh mesh;
  std::vector<std::string> notes;  // What a user should know, such as a column that was left out.

  // Tools write 0 0 0 whatever the truth, so that is no viewpoint.
  std::optional<std::array<double, 3>> Viewpoint() const;
  std::array<double, 3> Position(std::size_t i) const {
    return {fields[0].Value(i), fields[1].Value(i), fields[2].Value(i)};
  }
  // x, y and z of each point in turn, in their own type.
  Bytes PackedPositions() const;
};

// The field's first value for each point, converted.
template <class T>
std::vector<T> Values(const Field& field, std::size_t points) {
  std::vector<T> values(points);
  WithType(field.type, [&](auto zero) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 fields hold numbers.
    for (std::size_t i = 0; i < points; ++i) values[i] = static_cast<T>(Load<decltype(zero)>(field.At(i)));
  });
  return values;
}

std::size_t RecordSize(const std::vector<Field>& fields);

// Writes points [begin, end) as packed records.
void Interleave(const std::vector<Field>& fields, std::size_t begin, std::size_t end, char* records);

// Makes x, y and z float32 if that moves no point by more than 0.0001, nor by 1/100,000 of the cloud's extent.
void NarrowPositions(Cloud& cloud);

}  // namespace facet::formats
