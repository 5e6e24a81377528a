#include "absl/strings/str_format.h"
#include "client/cli/commands.h"
#include "client/formats/write.h"
#include "sim/scan.h"
#include "sim/worlds.h"

namespace facet::cli {
namespace {

constexpr std::uint32_t kMaxPoints = 120'000'000;
constexpr std::uint32_t kPointsPerRoom = 500'000;

// In the order of the flags' choices.
enum class WorldName { kRoom, kStairs, kYard, kPlatform };
enum class SensorName { kLidar, kDepth, kMap };

formats::Cloud CloudOf(std::vector<std::array<float, 3>> points) {
  formats::Cloud cloud{.points = points.size()};
  const formats::Field xyz{.stride = sizeof(points[0]), .bytes = formats::Bytes::Own(std::move(points))};
  for (const char* name : {"x", "y", "z"}) {
    cloud.fields.push_back(xyz.Part(name, formats::Scalar::kFloat32, cloud.fields.size() * sizeof(float)));
  }
  return cloud;
}

struct Simulate {
  std::string file;
  std::string truth_file;
  WorldName world_name = WorldName::kRoom;
  SensorName sensor_name = SensorName::kLidar;
  std::optional<std::uint32_t> points;
  std::uint32_t seed = 1;

  sim::World MakeWorld() const {
    if (world_name == WorldName::kStairs) return sim::LoneStaircase();
    if (world_name == WorldName::kYard) return sim::Yard(seed);
    if (world_name == WorldName::kPlatform) return sim::PlatformHall(seed);
    return sim::FurnishedRoom(seed, static_cast<int>(std::max(points.value_or(0) / kPointsPerRoom, 1u)));
  }

  ExitCode Run() const {
    if (points && sensor_name != SensorName::kMap) throw Failure(kBadUsage, "--points needs --sensor map");
    if (points > kMaxPoints) throw Failure(kBadUsage, absl::StrFormat("--points must be at most %d", kMaxPoints));
    Must(formats::CheckCloudName(file), kBadUsage);
    CheckOutputs({file, truth_file}, {});

    const sim::World world = MakeWorld();
    const bool map = sensor_name == SensorName::kMap;
    const sim::Pose pose{map ? Vec3d{} : world.places.at("start") + sim::kZ * 1.5};
    const sim::Sensor sensor = sensor_name == SensorName::kDepth ? sim::DepthCamera()
                               : world_name == WorldName::kYard  ? sim::OutdoorLidar()
                                                                 : sim::SpinningLidar();
    sim::Scan scan = map ? sim::RegisteredMap(world, {.points = points.value_or(kPointsPerRoom)}, seed)
                         : sim::Capture(world, sensor, pose, seed);
    Must(formats::WriteCloud(file, CloudOf(std::move(scan.points))), kCannotWrite);
    if (!truth_file.empty()) Must(formats::WriteLabels(truth_file, scan.pieces), kCannotWrite);

    FILE* out = truth_file == "-" ? stderr : stdout;
    absl::FPrintF(out, "%s: %d simulated points\n", Printable(file), scan.labels.size());
    for (const auto& [name, place] : world.places) {
      const Vec3d p = place - pose.position;
      absl::FPrintF(out, "  %-8s %.2f,%.2f,%.2f\n", name, p.x, p.y, p.z);
    }
    return kSuccess;
  }
};

Action DeclareSimulate(Command& command) {
  auto state = std::make_shared<Simulate>();
  command.Text({.name = "file", .value = "F.pcd|F.ply", .help = "The cloud to write", .required = true}, state->file);
  command.Text({"--truth", "F.txt", "Write each point's true plane: 1.. plane, -1 outlier, -2 curved"},
               state->truth_file);
  command.Choice({"--world", "room|stairs|yard|platform", "A furnished room with stairs (default), or another"},
                 [=](int v) { state->world_name = static_cast<WorldName>(v); });
  command.Choice({"--sensor", "lidar|depth|map", "One scan from the origin (default lidar), or a registered map"},
                 [=](int v) { state->sensor_name = static_cast<SensorName>(v); });
  command.Count({"--points", "N", "The size of a map (default 500000)"}, [=](std::uint32_t v) { state->points = v; });
  command.Count({"--seed", "N", "Varies the world and the noise (default 1)"},
                [=](std::uint32_t v) { state->seed = v; });
  return [state] { return state->Run(); };
}

const Subcommand kSimulate("simulate", "Write a simulated scan, with its truth",
                           "  facet simulate room.pcd\n"
                           "  facet simulate hall.pcd --world platform --sensor map --truth hall.txt",
                           DeclareSimulate);

}  // namespace
}  // namespace facet::cli
