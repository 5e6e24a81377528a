// Prints the figures in docs/navigation.md, from Facet's own labels on seeds that no test uses.
#include <cstdio>

#include "tests/navigation/drive.h"

namespace facet {
namespace {

constexpr std::uint64_t kFirstSeed = 1000;

void PrintMaps(std::size_t points, int seeds) {
  EdgeScore edges;
  int faces = 0, close_areas = 0, right_sides = 0, flights = 0, false_flights = 0;
  double rise = 0, going = 0;
  for (std::uint64_t seed = kFirstSeed; seed < kFirstSeed + seeds; ++seed) {
    for (const sim::World& world :
         {sim::PlatformHall(seed), sim::FurnishedRoom(seed), sim::FurnishedRoom(seed, 1, false)}) {
      const Mapped mapped = Map(sim::RegisteredMap(world, {.points = points}, seed), Labels::kFound);
      const Result& result = mapped.result;
      edges.Add(mapped, world);
      const std::vector<double> truth = sim::PlaneAreas(world);
      std::vector<double> areas(truth.size());
      for (const Region& region : result.regions) areas[Max(mapped.plane_of[region.id], 0)] += region.area;
      for (std::int32_t plane = 1; plane <= world.planes; ++plane) {
        const auto region = mapped.region_of.find(plane);
        const Vec3d normal = std::ranges::find(world.faces, plane, &sim::Face::plane)->normal();
        ++faces;
        close_areas += std::abs(areas[plane] / truth[plane] - 1) <= 0.05;
        right_sides +=
            region != mapped.region_of.end() && Dot(ToVec3(result.regions[region->second - 1].normal), normal) > 0;
      }
      false_flights += Max<int>(std::ssize(result.staircases) - std::ssize(world.flights), 0);
      if (world.flights.empty() || result.staircases.empty()) continue;
      ++flights;
      rise = Max(rise, std::abs(result.staircases[0].rise - world.flights[0].rise));
      going = Max(going, std::abs(result.staircases[0].going - world.flights[0].going));
    }
  }
  std::printf("%d maps of %zu points, %d faces\n", 3 * seeds, points, faces);
  std::printf("  areas within 5%%: %.1f%%; facing the open side: %.1f%%\n", 100. * close_areas / faces,
              100. * right_sides / faces);
  std::printf("  edge precision %.3f (%.3f if steps count as wrong), recall %.3f\n", edges.precision(),
              static_cast<double>(edges.right) / (edges.right + edges.wrong.size() + edges.steps), edges.recall());
  std::printf("  flights found %d of %d, false %d; worst error in rise %.1f mm, in going %.1f mm\n", flights, 2 * seeds,
              false_flights, 1000 * rise, 1000 * going);
}

void PrintDrives(const char* name, const sim::Sensor& sensor) {
  std::printf("drives by %s: id persistence (ids shared by two planes)", name);
  for (std::uint64_t seed = kFirstSeed; seed < kFirstSeed + 3; ++seed) {
    Drive drive;
    drive.Run(seed, sensor, Labels::kFound);
    std::printf("  %.1f%% (%.1f%%)", 100 * drive.persistence(), 100. * drive.confused / (drive.kept + drive.changed));
  }
  std::printf("\n");
}

void PrintTimes(const sim::Scan& scan, int runs) {
  const std::unique_ptr<Device> cpu = OpenCpu();
  const std::unique_ptr<Segmenter> segmenter = cpu->NewSegmenter().value();
  const auto least = [&](const Options& options, const char* stage) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
      const Result result = segmenter->Segment(FrameOf(scan.points), options).value();
      times.push_back(std::ranges::find(result.timings, stage, &StageTime::stage)->milliseconds);
    }
    return std::ranges::min(times);
  };
  const double map = least({}, "map"), total = least({}, "total");
  std::printf("%zu points: map %.2f of %.2f ms; with a robot %.1f ms\n", scan.points.size(), map, total,
              least({.navigation = {Robot::Legged()}}, "map"));
}

}  // namespace
}  // namespace facet

int main(int argc, char** argv) {
  using namespace facet;
  if (argc > 1 && std::string_view(argv[1]) == "speed") {
    PrintTimes(sim::Capture(sim::FurnishedRoom(kFirstSeed), sim::SpinningLidar(16, 128), 1), 201);
    PrintTimes(sim::Capture(sim::FurnishedRoom(kFirstSeed), sim::SpinningLidar(), 1), 31);
    for (const int rooms : {2, 20})
      PrintTimes(sim::RegisteredMap(sim::FurnishedRoom(kFirstSeed, rooms), {.points = 500'000u * rooms}, 1),
                 rooms == 2 ? 15 : 3);
    return 0;
  }
  PrintMaps(500'000, 10);
  PrintMaps(150'000, 10);
  PrintDrives("LiDAR", sim::SpinningLidar());
  PrintDrives("depth camera", sim::DepthCamera());
}
