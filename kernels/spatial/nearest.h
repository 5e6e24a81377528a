#pragma once

#include <type_traits>

#include "kernels/math/sixteen.h"
#include "kernels/spatial/box_tree.h"

namespace facet::FACET_BACKEND {

inline constexpr int kNearest = 16;
// Only points that the curve failed to order need a search of more; the limit keeps them from taking quadratic time.
inline constexpr int kMaxLeaves = 4096;

// The exact 16 nearest other points of `Lanes` consecutive points of a tree, ordered by distance and then by index.
// The lanes walk the tree together, and a candidate sinks through all their lists with no branch.
template <int Lanes = kLanes>
class Nearest {
 public:
  // `first` is a multiple of Lanes. Lanes past the last point repeat it.
  FACET_KERNEL Nearest(const BoxTree& tree, Index first) {
    for (int lane = 0; lane < Lanes; ++lane) {
      self_[lane] = Min(first + lane, tree.points.size() - 1);
      const Vec3f point = tree.points[self_[lane]];
      x_[lane] = point.x, y_[lane] = point.y, z_[lane] = point.z;
      worst_[lane] = kHuge;
      for (auto& rank : best_) rank[lane] = Pack(kHuge, kNone);
    }
    int leaves_left = kMaxLeaves;
    tree.WalkFrom(first / BoxTree::kLeafSize, [&](int level, Index node) {
      if (leaves_left == 0 || !Reaches(tree.BoxOf(level, node))) return false;
      if (level > 0) return true;
      Offer(tree.points, tree.FirstPoint(0, node), tree.FirstPoint(0, node + 1));
      --leaves_left;
      return false;
    });
  }

  // kNone, at distance kHuge, where the tree has too few points.
  FACET_KERNEL Index index(int rank, int lane) const { return BitCast<std::uint64_t>(best_[rank][lane]); }
  FACET_KERNEL float squared_distance(int rank, int lane) const {
    return BitCast<float>(static_cast<std::uint32_t>(BitCast<std::uint64_t>(best_[rank][lane]) >> 32));
  }

 private:
  // Distance above index. As doubles the same bits have the same order, and every vector unit has their minimum.
  using Entry = std::conditional_t<Lanes == 1, std::uint64_t, double>;
  FACET_KERNEL static Entry Pack(float squared_distance, Index i) {
    return BitCast<Entry>(std::uint64_t{BitCast<std::uint32_t>(squared_distance)} << 32 | i);
  }

  FACET_KERNEL bool Reaches(const Box box) const {
    int any = 0;
    FACET_SIMD(reduction(| : any))
    for (int lane = 0; lane < Lanes; ++lane) any |= box.SquaredDistance(x_[lane], y_[lane], z_[lane]) <= worst_[lane];
    return any;
  }

  // One test for the whole leaf says which of its points any lane wants.
  FACET_KERNEL void Offer(Span<Vec3f> points, Index first, Index end) {
    float distances[BoxTree::kLeafSize][Lanes];
    Index wanted_by[Lanes] = {};
    for (Index i = 0; i < end - first; ++i) {
      const Vec3f point = points[first + i];
      FACET_SIMD()
      for (int lane = 0; lane < Lanes; ++lane) {
        distances[i][lane] = Square(x_[lane] - point.x) + Square(y_[lane] - point.y) + Square(z_[lane] - point.z);
        wanted_by[lane] |= (1u << i) & -static_cast<Index>(distances[i][lane] <= worst_[lane]);
      }
    }
    Index wanted = 0;
    FACET_ROLLED
    for (const Index lane : wanted_by) wanted |= lane;
    for (; wanted != 0; wanted &= wanted - 1) Insert(first + LowestBit(wanted), distances[LowestBit(wanted)]);
  }

  FACET_KERNEL void Insert(Index i, const float (&distance)[Lanes]) {
    Entry entries[Lanes];
    FACET_ROLLED
    for (int lane = 0; lane < Lanes; ++lane)
      entries[lane] = Pack(Max(distance[lane], ZeroUnless(self_[lane] == i, 3.1e38f)), i);
    FACET_SIMD()
    for (int lane = 0; lane < Lanes; ++lane) {
      const Entry entry = entries[lane];
      FACET_UNROLL
      for (int rank = kNearest - 1; rank > 0; --rank) {
        best_[rank][lane] = Min(best_[rank][lane], Max(best_[rank - 1][lane], entry));
      }
      best_[0][lane] = Min(best_[0][lane], entry);
      worst_[lane] = squared_distance(kNearest - 1, lane);
    }
  }

  alignas(4 * Lanes) float x_[Lanes], y_[Lanes], z_[Lanes], worst_[Lanes];
  Index self_[Lanes];
  Entry best_[kNearest][Lanes];
};

struct alignas(16) Neighbours {
  Index of[kNearest];  // Nearest first; where there are too few, the point itself.
};

// For every point of the tree, its `count` nearest others.
void FindNeighbours(Executor& executor, const BoxTree& tree, int count, Span<Neighbours> neighbours);

}  // namespace facet::FACET_BACKEND
