// Prints the time to find every point's 16 nearest neighbours, beside nanoflann's on as many threads.
#include <oneapi/tbb/parallel_for.h>

#include <chrono>
#include <cstdio>

#include "core/load/cloud.h"
#include "kernels/spatial/nearest.h"
#include "sim/scan.h"
#include "sim/worlds.h"
#include "tests/core/kd_tree.h"

namespace facet::cpu {
namespace {

double LeastMilliseconds(const auto& work) {
  std::chrono::duration<double, std::milli> least(kHuge);
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  return least.count();
}

// Each side starts from the points in the sensor's order and builds its own index.
void Compare(const char* name, const sim::Scan& scan) {
  MemoryBudget memory(std::pmr::new_delete_resource(), SIZE_MAX);
  Executor executor(&memory);
  const double own = LeastMilliseconds([&] {
    const Cloud cloud = LoadCloud(executor, FrameOf(scan.points));
    FindNeighbours(executor, BuildBoxTree(executor, cloud.points), kNearest,
                   executor.Scratch<Neighbours>(cloud.size()));
    executor.EndFrame();
  });
  std::vector<Vec3f> points(scan.points.size());
  std::ranges::transform(scan.points, points.begin(), [](auto p) { return Vec3f{p[0], p[1], p[2]}; });
  std::vector<std::array<float, kNearest + 1>> found(points.size());
  const double peer = LeastMilliseconds([&] {
    const KdTree tree(points);
    tbb::parallel_for(std::size_t{0}, points.size(),
                      [&](auto i) { found[i] = tree.SquaredDistances<kNearest + 1>(i); });
  });
  std::printf("| %s | %zu | %.1f | %.1f | %.1fx |\n", name, points.size(), own, peer, peer / own);
}

}  // namespace
}  // namespace facet::cpu

int main() {  // NOLINT(bugprone-exception-escape): a failure should end the run with its message.
  namespace sim = facet::sim;
  std::puts("| Cloud | Points | Facet, ms | nanoflann, ms | Ratio |\n|---|---|---|---|---|");
  facet::cpu::Compare("64-beam LiDAR", Capture(sim::Yard(101), sim::OutdoorLidar(), 101));
  facet::cpu::Compare("Depth camera", Capture(sim::FurnishedRoom(101), sim::DepthCamera(), 101));
  facet::cpu::Compare("Map", RegisteredMap(sim::FurnishedRoom(101), {1'000'000}, 101));
}
