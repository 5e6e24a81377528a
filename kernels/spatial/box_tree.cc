#include "kernels/spatial/box_tree.h"

namespace facet::FACET_BACKEND {

constexpr int kLevelsAtOnce = 5;

BoxTree BuildBoxTree(Executor& executor, Span<Vec3f> points) {
  BoxTree tree{.points = points};
  for (Index nodes = CeilDiv(points.size(), BoxTree::kLeafSize);; nodes = CeilDiv(nodes, 4)) {
    tree.level_begin[tree.levels + 1] = tree.level_begin[tree.levels] + nodes;
    ++tree.levels;
    if (nodes <= 1) break;
  }
  tree.boxes = executor.Scratch<Box>(tree.level_begin[tree.levels]);

  // A short last leaf repeats its last point, so that a GPU can read all 16 at once.
  executor.ForEach(tree.NodesAt(0), [=] FACET_KERNEL(Index leaf) {
    Box box;
    FACET_UNROLL
    for (Index k = 0; k < BoxTree::kLeafSize; ++k) {
      const Vec3f point = points[Min(leaf * BoxTree::kLeafSize + k, points.size() - 1)];
      box += {point, point};
    }
    tree.boxes[leaf] = box;
  });
  // Several levels at a time, each straight from the level below them all: on a GPU launches cost more than boxes.
  for (int base = 0; base + 1 < tree.levels; base += kLevelsAtOnce) {
    const Index first = tree.level_begin[base + 1], end = tree.level_begin[Min(base + 1 + kLevelsAtOnce, tree.levels)];
    executor.SumRanges(
        tree.boxes.Slice(first, end - first),
        [=] FACET_KERNEL(Index i) {
          int level = base + 1;
          while (first + i >= tree.level_begin[level + 1]) ++level;
          const Index node = first + i - tree.level_begin[level], shift = 2 * (level - base);
          return Range{node << shift, Min((node + 1) << shift, tree.NodesAt(base))};
        },
        [=] FACET_KERNEL(Box & box, Index, Index node) { box += tree.BoxOf(base, node); });
  }
  return tree;
}

}  // namespace facet::FACET_BACKEND
