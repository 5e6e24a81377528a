#include "kernels/spatial/hilbert.h"

#include <bit>

namespace facet::FACET_BACKEND {
namespace {

// How the curve lies in a cube: the corner where it enters, and the axis along which it leaves that corner.
struct Orientation {
  Index entry, axis;

  // Returns an octant's place in the cube's Gray code order, and becomes that octant's orientation.
  Index Descend(Index octant) {
    const auto rotate_left = [](Index bits, Index by) { return (bits << by % 3 | bits >> (3 - by % 3)) & 7; };
    const Index gray = rotate_left(octant ^ entry, 5 - axis);
    const Index place = gray ^ gray >> 1 ^ gray >> 2;
    const Index even_before = place == 0 ? 0 : (place - 1) & ~1u;
    entry ^= rotate_left(even_before ^ even_before >> 1, axis + 1);
    axis = (axis + (place == 0 ? 0 : std::countr_one((place - 1) | 1)) + 1) % 3;
    return place;
  }
};

}  // namespace

const std::vector<std::uint16_t>& HilbertTable() {
  static const auto table = [] {
    std::vector<std::uint16_t> entries(24 << 9);
    for (Index i = 0; i < entries.size(); ++i) {
      Orientation cube{.entry = i >> 9 & 7, .axis = i >> 12};
      Index bits = 0;
      for (int level = 2; level >= 0; --level) {
        bits = bits << 3 | cube.Descend((i >> (6 + level) & 1) << 2 | (i >> (3 + level) & 1) << 1 | (i >> level & 1));
      }
      entries[i] = cube.axis << 12 | cube.entry << 9 | bits;
    }
    return entries;
  }();
  return table;
}

}  // namespace facet::FACET_BACKEND
