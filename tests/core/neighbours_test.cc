#include <gtest/gtest.h>

#include "core/load/cloud.h"
#include "kernels/spatial/nearest.h"
#include "sim/scan.h"
#include "sim/worlds.h"
#include "tests/core/kd_tree.h"

namespace facet::cpu {
namespace {

// By distance, since the two break ties differently.
TEST(Neighbours, MatchAKdTreeOnLargeClouds) {
  MemoryBudget memory(std::pmr::new_delete_resource(), SIZE_MAX);
  for (const sim::Scan& scan :
       {Capture(sim::Yard(1), sim::OutdoorLidar(), 1), Capture(sim::FurnishedRoom(2), sim::DepthCamera(), 2),
        RegisteredMap(sim::FurnishedRoom(3), {1'000'000}, 3)}) {
    Executor executor(&memory);
    const Cloud cloud = LoadCloud(executor, FrameOf(scan.points));
    const auto found = executor.Scratch<Neighbours>(cloud.size());
    FindNeighbours(executor, BuildBoxTree(executor, cloud.points), kNearest, found);
    const KdTree oracle({cloud.points.data(), cloud.size()});
    for (Index i = 0; i < cloud.size(); i += 7) {
      std::array<float, kNearest + 1> distances = {};
      for (int k = 0; k < kNearest; ++k) distances[k + 1] = SquaredNorm(cloud.points[found[i].of[k]] - cloud.points[i]);
      ASSERT_EQ(distances, oracle.SquaredDistances<kNearest + 1>(i)) << "point " << i;
    }
  }
}

}  // namespace
}  // namespace facet::cpu
