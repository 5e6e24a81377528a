#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/formats/write.h"
#include "google/protobuf/struct.pb.h"
#include "sim/scenes/scene.h"
#include "sim/worlds.h"

namespace facet::cli {
namespace {

using google::protobuf::Value;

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

void Append(Vec3d point, Value& list) {
  for (double v : ToArray(point)) list.mutable_list_value()->add_values()->set_number_value(v);
}

Value& Member(Value& object, const std::string& name) {
  return (*object.mutable_struct_value()->mutable_fields())[name];
}

void Describe(const sim::RouteTask& task, Value& route) {
  Member(route, "robot").set_string_value(task.robot);
  Append(task.start, Member(route, "start"));
  Append(task.goal, Member(route, "goal"));
  Member(route, "open").set_bool_value(task.open);
  if (task.scale) Member(route, "scale").set_number_value(*task.scale);
  if (!task.sweep) return;
  Value& sweep = Member(route, "sweep");
  Append(task.sweep->pose.position, Member(sweep, "position"));
  Member(sweep, "yaw").set_number_value(task.sweep->pose.yaw);
  Member(sweep, "lowest_beam").set_number_value(task.sweep->lowest_beam);
  Member(sweep, "hazard_shown").set_bool_value(task.sweep->hazard_shown);
  for (const auto& [low, high] : task.sweep->solids) {
    Value& corners = *Member(sweep, "solids").mutable_list_value()->add_values();
    Append(low, corners);
    Append(high, corners);
  }
}

Value Description(const sim::Scene& scene) {
  Value json;
  Member(json, "points").set_number_value(scene.scan.points.size());
  if (const auto& camera = scene.camera) {
    for (const auto& [name, value] : {std::pair<const char*, double>("rows", camera->rows),
                                      {"columns", camera->columns},
                                      {"focal", camera->focal},
                                      {"yaw", camera->yaw},
                                      {"pitch", camera->pitch}}) {
      Member(Member(json, "camera"), name).set_number_value(value);
    }
  }
  if (scene.route) Describe(*scene.route, Member(json, "route"));
  return json;
}

std::string SceneNames() {
  return absl::StrJoin(sim::AllScenes(), ", ", [](std::string* out, const auto& scene) { *out += scene.name; });
}

// A scene, and its named places in the cloud's frame.
struct Simulated {
  sim::Scene scene;
  std::map<std::string, Vec3d> places;
};

struct Simulate {
  std::string file;
  std::string truth_file;
  std::string json_file;
  std::optional<std::string> scene_name;
  std::optional<WorldName> world_name;
  std::optional<SensorName> sensor_name;
  std::optional<std::uint32_t> points;
  std::uint32_t seed = 1;

  sim::World MakeWorld() const {
    if (world_name == WorldName::kStairs) return sim::LoneStaircase();
    if (world_name == WorldName::kYard) return sim::Yard(seed);
    if (world_name == WorldName::kPlatform) return sim::PlatformHall(seed);
    return sim::FurnishedRoom(seed, static_cast<int>(std::max(points.value_or(0) / kPointsPerRoom, 1u)));
  }

  Simulated ScanWorld() const {
    sim::World world = MakeWorld();
    const bool map = sensor_name == SensorName::kMap;
    const sim::Pose pose{map ? Vec3d{} : world.places.at("start") + sim::kZ * 1.5};
    const sim::Sensor sensor = sensor_name == SensorName::kDepth ? sim::DepthCamera()
                               : world_name == WorldName::kYard  ? sim::OutdoorLidar()
                                                                 : sim::SpinningLidar();
    for (auto& [name, place] : world.places) place = place - pose.position;
    return {{map ? sim::RegisteredMap(world, {.points = points.value_or(kPointsPerRoom)}, seed)
                 : sim::Capture(world, sensor, pose, seed)},
            world.places};
  }

  Simulated MakeScene(const std::string& name) const {
    const std::vector<sim::NamedScene> scenes = sim::AllScenes();
    const auto named = std::ranges::find(scenes, name, &sim::NamedScene::name);
    if (named == scenes.end()) throw Failure(kBadUsage, "--scene must be one of " + SceneNames());
    Simulated made{points ? sim::HallMap(seed, *points) : named->make(seed)};
    if (const auto& route = made.scene.route) made.places = {{"start", route->start}, {"goal", route->goal}};
    return made;
  }

  ExitCode Run() const {
    if (scene_name && (world_name || sensor_name)) throw Failure(kBadUsage, "--scene has its own --world and --sensor");
    if (points && sensor_name != SensorName::kMap && scene_name != "map") {
      throw Failure(kBadUsage, "--points needs --sensor map or --scene map");
    }
    if (points > kMaxPoints) throw Failure(kBadUsage, absl::StrFormat("--points must be at most %d", kMaxPoints));
    Must(formats::CheckCloudName(file), kBadUsage);
    CheckOutputs({file, truth_file, json_file}, {});

    auto [scene, places] = scene_name ? MakeScene(*scene_name) : ScanWorld();
    if (!json_file.empty()) WriteOutput(json_file, ToJson(Description(scene)));
    Must(formats::WriteCloud(file, CloudOf(std::move(scene.scan.points))), kCannotWrite);
    if (!truth_file.empty()) Must(formats::WriteLabels(truth_file, scene.scan.pieces), kCannotWrite);

    FILE* out = truth_file == "-" || json_file == "-" ? stderr : stdout;
    absl::FPrintF(out, "%s: %d simulated points\n", Printable(file), scene.scan.labels.size());
    for (const auto& [name, p] : places) absl::FPrintF(out, "  %-8s %.2f,%.2f,%.2f\n", name, p.x, p.y, p.z);
    return kSuccess;
  }
};

Action DeclareSimulate(Command& command) {
  auto state = std::make_shared<Simulate>();
  command.Text({.name = "file", .value = "F.pcd|F.ply", .help = "The cloud to write", .required = true}, state->file);
  command.Text(
      {"--truth", "F.txt", "Write each point's true plane: 1.. plane, 0 not judged, -1 outlier, -2 curved, -3 foliage"},
      state->truth_file);
  command.Text({"--json", "F.json", "Write a scene's camera, or its route to ask for and its true solids"},
               state->json_file);
  command.Text({"--scene", "NAME", "One of the benchmark's scenes: " + SceneNames()},
               [=](const std::string& name) { state->scene_name = name; });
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
                           "  facet simulate hall.pcd --world platform --sensor map --truth hall.txt\n"
                           "  facet simulate road.pcd --scene cambered_road --seed 7 --truth road.txt",
                           DeclareSimulate);

}  // namespace
}  // namespace facet::cli
