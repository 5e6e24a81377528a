#pragma once

#include "kernels/executor/executor.h"
#include "kernels/math/box.h"

namespace facet::FACET_BACKEND {

// Bounding boxes over points that are already in curve order, so that building it is one pass and it needs no
// pointers: leaf i holds points 16i to 16i + 15, and node i above holds nodes 4i to 4i + 3.
struct BoxTree {
  static constexpr Index kLeafSize = 16;
  static constexpr int kMaxLevels = 15;

  Span<Vec3f> points;
  Span<Box> boxes;
  Index level_begin[kMaxLevels + 1] = {};
  int levels = 0;

  FACET_HD Index NodesAt(int level) const { return level_begin[level + 1] - level_begin[level]; }
  FACET_KERNEL const Box& BoxOf(int level, Index node) const { return boxes[level_begin[level] + node]; }
  FACET_HD Index FirstPoint(int level, Index node) const {
    return Min<std::uint64_t>(std::uint64_t{node} * kLeafSize << 2 * level, points.size());
  }

  // The tree of a subset that has one point from each run of 4^times. Its boxes are this tree's, so a little loose.
  FACET_HD BoxTree Thinned(int times, Span<Vec3f> subset) const {
    BoxTree thinned{.points = subset, .boxes = boxes, .levels = levels - times};
    for (int level = 0; level <= thinned.levels; ++level) thinned.level_begin[level] = level_begin[level + times];
    return thinned;
  }

  // Walks the nodes outwards from a leaf, that leaf first. visit(level, node) says whether to go on to a node's
  // children.
  template <class Visit>
  FACET_KERNEL void WalkFrom(Index leaf, Visit visit) const {
    visit(0, leaf);
    for (int top = 0; top + 1 < levels; ++top) {
      for (Index turn = 1; turn < 4; ++turn) {
        int level = top;
        Index node = (leaf >> 2 * top) ^ turn;
        do {
          if (node < NodesAt(level) && visit(level, node) && level > 0) {
            --level;
            node *= 4;
            continue;
          }
          for (; level < top && node % 4 == 3; node /= 4) ++level;
          ++node;
        } while (level < top);
      }
    }
  }
};

// In scratch memory.
BoxTree BuildBoxTree(Executor& executor, Span<Vec3f> points);

}  // namespace facet::FACET_BACKEND
