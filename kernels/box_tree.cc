#include "kernels/box_tree.h"

namespace facet::FACET_BACKEND {

BoxTree BuildBoxTree(Executor& executor, Span<Vec3f> points) {
  BoxTree tree{.points = points};
  for (Index nodes = CeilDiv(points.size(), BoxTree::kLeafSize);; nodes = CeilDiv(nodes, 4)) {
    tree.level_begin[tree.levels + 1] = tree.level_begin[tree.levels] + nodes;
    ++tree.levels;
    if (nodes <= 1) break;
  }
  tree.boxes = executor.Scratch<Box>(tree.level_begin[tree.levels]);

  executor.ForEach(tree.NodesAt(0), [=] FACET_KERNEL(Index leaf) {
    Box box;
    for (Index i = tree.FirstPoint(0, leaf); i < tree.FirstPoint(0, leaf + 1); ++i) box.Add({points[i], points[i]});
    tree.boxes[leaf] = box;
  });
  // Three levels a launch: on a GPU the launches cost more than the boxes.
  for (int base = 0; base + 1 < tree.levels; base += 3) {
    const int top = Min(base + 3, tree.levels - 1);
    executor.ForEachHeavy(tree.NodesAt(top), [=] FACET_KERNEL(Index root) {
      for (int level = base + 1; level <= top; ++level) {
        const int shift = 2 * (top - level);
        for (Index node = root << shift; node < Min((root + 1) << shift, tree.NodesAt(level)); ++node) {
          Box box;
          for (Index child = 4 * node; child < Min(4 * node + 4, tree.NodesAt(level - 1)); ++child) {
            box.Add(tree.BoxOf(level - 1, child));
          }
          tree.boxes[tree.level_begin[level] + node] = box;
        }
      }
    });
  }
  return tree;
}

}  // namespace facet::FACET_BACKEND
