#pragma once

#include "kernels/math/vec3.h"

namespace facet {

// Upright columns, cut into slabs, around a centre. Grid coordinates are in metres with z up.
struct VoxelGrid {
  static constexpr Index kColumns = 1 << 16;  // Along x and along y.
  static constexpr Index kSlabs = 1 << 10;
  static constexpr int kLabelBits = 22;
  static constexpr float kSlab = 0.25f;
  static constexpr Index kMaxVoxels = 16'000'000;
  static constexpr std::uint64_t kOutside = ~std::uint64_t{0};

  Vec3f centre;   // In the cloud.
  Vec3f x, y, z;  // The axes, scaled from the cloud's unit to metres.
  float cell = 0;

  FACET_HD Vec3f Place(Vec3f point) const {
    return {Dot(point - centre, x), Dot(point - centre, y), Dot(point - centre, z)};
  }

  // The column, y above x, then the slab, then the label. The outermost columns stay empty, so that steps cannot wrap.
  FACET_HD std::uint64_t Key(Vec3f place, std::int32_t label) const {
    const float column = place.x / cell + kColumns / 2.f, row = place.y / cell + kColumns / 2.f;
    const float slab = place.z / kSlab + kSlabs / 2.f;
    if (!(Min(column, row) >= 512 && Max(column, row) < kColumns - 512 && slab >= 0 && slab < kSlabs)) return kOutside;
    const Index tag = label + 1 < 1 << kLabelBits ? label + 1 : 1;
    return std::uint64_t{Index(row) * kColumns + Index(column)} << 32 | Index(slab) << kLabelBits | tag;
  }
};

// The points of one label in one slab of one column.
struct Voxel {
  std::uint64_t key = 0;
  Vec3f sum;
  float low = kHuge, high = -kHuge;
  Index points = 0;

  Index column() const { return key >> 32; }
  std::int32_t label() const { return static_cast<std::int32_t>(key & ((1 << VoxelGrid::kLabelBits) - 1)) - 1; }

  FACET_HD void operator+=(const Voxel& other) {
    key = Max(key, other.key);
    sum += other.sum;
    low = Min(low, other.low), high = Max(high, other.high);
    points += other.points;
  }
};

}  // namespace facet
