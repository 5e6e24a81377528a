#pragma once

#include <array>
#include <string_view>

#include "client/formats/cloud.h"

namespace facet::formats {

struct TypeNames {
  Scalar scalar;
  std::string_view pcd;
  std::string_view ply;  // Empty where the PLY standard has no such type.
  std::string_view ply_sized;
};

// In the order of Scalar.
inline constexpr std::array<TypeNames, 10> kTypeNames = {{
    {Scalar::kInt8, "I", "char", "int8"},
    {Scalar::kUint8, "U", "uchar", "uint8"},
    {Scalar::kInt16, "I", "short", "int16"},
    {Scalar::kUint16, "U", "ushort", "uint16"},
    {Scalar::kInt32, "I", "int", "int32"},
    {Scalar::kUint32, "U", "uint", "uint32"},
    {Scalar::kInt64, "I", "", "int64"},
    {Scalar::kUint64, "U", "", "uint64"},
    {Scalar::kFloat32, "F", "float", "float32"},
    {Scalar::kFloat64, "F", "double", "float64"},
}};

constexpr const TypeNames& NamesOf(Scalar type) { return kTypeNames[static_cast<int>(type)]; }

}  // namespace facet::formats
