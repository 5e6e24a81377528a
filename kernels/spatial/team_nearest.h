#pragma once

#include "kernels/spatial/nearest.h"

// TeamNearest is Nearest for a kernel under ForEachInTeams.
namespace facet::FACET_BACKEND {

#ifndef FACET_GPU

using TeamNearest = Nearest<>;

#else

// A lone GPU thread would spend a search waiting for one read after another. A warp tests 16 boxes or two leaves at
// once, and its thread k holds the k-th nearest so far. The whole warp must make every call.
class TeamNearest {
 public:
  __device__ TeamNearest(const BoxTree& tree, Index first)
      : points_(tree.points), self_(Min(first, points_.size() - 1)), own_(points_[self_]) {
    const Index leaf = self_ / BoxTree::kLeafSize;
    best_ = Sorted(EntryIn(leaf, leaf ^ 1));
    worst_ = squared_distance(kNearest - 1, 0);
    SearchLeaves(tree, leaf & ~15u, 3u << (leaf & 14));
    for (int top = 2; top < tree.levels && tree.NodesAt(top) > 1; top += 2) SearchBeside(tree, top, leaf >> 2 * top);
  }

  __device__ Index index(int rank, int /*lane*/) const { return __shfl_sync(kAll, static_cast<Index>(best_), rank); }
  __device__ float squared_distance(int rank, int /*lane*/) const { return __shfl_sync(kAll, DistanceOf(best_), rank); }

 private:
  using Entry = unsigned long long;  // Distance above index.
  static constexpr Index kAll = ~0u;

  __device__ static Index Thread() { return threadIdx.x % kWarp; }
  __device__ static float DistanceOf(Entry entry) { return BitCast<float>(static_cast<Index>(entry >> 32)); }

  // This thread's point of two leaves.
  __device__ Entry EntryIn(Index leaf, Index other_leaf) const {
    const Index i = (Thread() < 16 ? leaf : other_leaf) * BoxTree::kLeafSize + Thread() % 16;
    if (i >= points_.size() || i == self_) return Entry{BitCast<Index>(kHuge)} << 32 | kNone;
    const Vec3f p = points_[i];
    return Entry{BitCast<Index>(Square(own_.x - p.x) + Square(own_.y - p.y) + Square(own_.z - p.z))} << 32 | i;
  }

  // A bitonic sort across the warp.
  __device__ static Entry Sorted(Entry entry) {
#pragma unroll
    for (Index length = 2; length <= kWarp; length *= 2) {
#pragma unroll
      for (Index apart = length / 2; apart > 0; apart /= 2) {
        const Entry other = __shfl_xor_sync(kAll, entry, apart);
        const bool keeps_lesser = ((Thread() & length) == 0) == ((Thread() & apart) == 0);
        if ((other < entry) == keeps_lesser) entry = other;
      }
    }
    return entry;
  }

  // To this thread's box of the 16 from `first`; more than any worst distance if there is none.
  __device__ float DistanceToBox(const BoxTree& tree, int level, Index first) const {
    if (Thread() >= 16 || first + Thread() >= tree.NodesAt(level)) return 3.1e38f;
    return tree.BoxOf(level, first + Thread()).SquaredDistance(own_.x, own_.y, own_.z);
  }

  // The 16 leaves from `first`, but for those whose bit is set in `done`.
  __device__ void SearchLeaves(const BoxTree& tree, Index first, Index done) {
    const float distance = DistanceToBox(tree, 0, first);
    for (Index left = ~done; (left &= __ballot_sync(kAll, distance <= worst_)) != 0; leaves_left_ -= 2) {
      const Index leaf = first + LowestBit(left);
      left &= left - 1;
      const Entry offered = EntryIn(leaf, left == 0 ? kNone / BoxTree::kLeafSize : first + LowestBit(left));
      left &= left - 1;
      for (Index wanted = __ballot_sync(kAll, DistanceOf(offered) <= worst_); wanted != 0; wanted &= wanted - 1) {
        const Entry entry = __shfl_sync(kAll, offered, LowestBit(wanted)), below = __shfl_up_sync(kAll, best_, 1);
        if (entry < best_) best_ = Thread() > 0 && entry < below ? below : entry;
      }
      worst_ = squared_distance(kNearest - 1, 0);
    }
  }

  // Everything under the other 15 nodes of the 16 that `own` is one of, two levels a step.
  __device__ void SearchBeside(const BoxTree& tree, int top, Index own) {
    int level = top;
    for (Index next = own & ~15u; leaves_left_ > 0;) {
      const Index first = next & ~15u, skipped = level == top ? 1u << own % 16 : 0;
      const Index near =
          __ballot_sync(kAll, DistanceToBox(tree, level, first) <= worst_) & kAll << next % 16 & ~skipped;
      const Index node = first + (near == 0 ? 15 : LowestBit(near));
      if (near != 0 && level > 2) {
        level -= 2;
        next = node * 16;
        continue;
      }
      if (near != 0) SearchLeaves(tree, node * 16, 0);
      for (next = node + 1; next % 16 == 0; next /= 16, level += 2) {
        if (level == top) return;
      }
    }
  }

  Span<Vec3f> points_;
  Index self_;
  Vec3f own_;
  Entry best_;
  float worst_;
  int leaves_left_ = kMaxLeaves;
};

#endif

}  // namespace facet::FACET_BACKEND
