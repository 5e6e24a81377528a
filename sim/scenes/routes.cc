#include "sim/rays.h"
#include "sim/scenes/parts.h"

namespace facet::sim {
namespace {

using Solids = std::vector<RouteTask::Solid>;

constexpr double kFar = 25, kDeep = -9;
constexpr RouteTask::Solid kGround{{-kFar, -kFar, kDeep}, {kFar, kFar, 0}};

struct MountedLidar {
  int beams;
  double low_degrees, high_degrees, height;
};
constexpr MountedLidar kLidars[] = {
    {128, -22.5, 22.5, 1.2}, {128, -45, 45, 0.7}, {64, -24.8, 2, 1.73}, {32, -30, 10, 1}, {16, -15, 15, 0.5}};

// The ground, less a slot along x.
Solids GroundAround(double from, double to, double half_width) {
  Solids solids = {{kGround.low, {from, kFar, 0}},
                   {{from, half_width, kDeep}, {to, kFar, 0}},
                   {{from, -kFar, kDeep}, {to, -half_width, 0}}};
  if (to < kFar) solids.push_back({{to, -kFar, kDeep}, kGround.high});
  return solids;
}

Solids Pit(double x) {
  Solids solids = GroundAround(x, x + 1.5, 0.5);
  solids.push_back({{x, -1, kDeep}, {x + 1.5, 1, -3}});
  return solids;
}

Solids Stairwell(double x) {
  Solids solids = GroundAround(x, kFar, 0.6);
  for (int step = 1; step < 15; ++step) solids.push_back({{x, -1, kDeep}, {x + 0.28 * step, 1, -0.17 * step}});
  return solids;
}

struct Hazard {
  std::function<Solids(double x)> solids;  // With the ground, for one that starts x ahead. Empty for open ground.
  bool wheeled_only = false;               // A legged robot could take it.
};

Hazard Block(double depth, double half_width, double bottom, double top, bool wheeled_only = false) {
  return {[=](double x) {
            return Solids{kGround, {{x, -half_width, bottom}, {x + depth, half_width, top}}};
          },
          wheeled_only};
}

Solids Walled(Solids solids) {
  for (double side : {-1, 1}) {
    solids.push_back({{-kFar, side * 18, 0}, {kFar, side * 18 + 0.2, 4}});
    solids.push_back({{side * 20, -kFar, 0}, {side * 20 + 0.2, kFar, 4}});
  }
  return solids;
}

World WorldOf(const Solids& solids) {
  WorldBuilder builder;
  for (const auto& [low, high] : solids) builder.AddBox(low, high);
  return builder.BuildWithHiddenFaces();
}

bool ShowsHazard(const World& world, const Sensor& sensor, const Pose& pose, Random& random) {
  std::vector<Ray> with = RaysOf(sensor, pose.yaw, random), without = with;
  Cast(world, sensor, pose.position, random, with);
  Cast(WorldOf(Walled({kGround})), sensor, pose.position, random, without);
  int changed = 0;
  for (std::size_t i = 0; i < with.size(); ++i) changed += std::abs(with[i].range - without[i].range) > 0.1;
  return changed >= 10;
}

// One sweep of a walled yard.
Scene SweepOf(const Hazard& hazard, std::uint64_t seed) {
  Random random(seed);
  const auto [beams, low, high, height] = kLidars[random.Below(std::size(kLidars))];
  RouteTask task{.robot = hazard.wheeled_only || random.Chance(0.5) ? "wheeled" : "legged", .open = !hazard.solids};
  // Goals lie where scan lines are under 0.7 m apart.
  const double reach = Min(std::sqrt(0.7 * height / Radians((high - low) / (beams - 1))), 12.);
  const double x = 0.6 + (reach - 2.6) * std::pow(random.Uniform(), 3);
  const double goal = task.open ? reach : Min(x + (1 << random.Below(3)), reach);
  const Solids solids = Walled(task.open ? Solids{kGround} : hazard.solids(x));

  Sensor sensor = IdealLidar(beams, low, high, 1024);
  sensor.noise = 0.01;
  const World world = WorldOf(solids);
  const Pose pose{kZ * height, Radians(0.1)};  // So that no ray runs along a solid's side.
  const double heading = random.Uniform(0, 2 * kPi);
  task.start = -pose.position;
  task.goal = Turn(kX * goal, heading) - pose.position;
  task.sweep = {{pose.position, -heading}, Radians(low), ShowsHazard(world, sensor, pose, random), solids};
  return {.scan = InWorldFrame(Capture(world, sensor, pose, random.Seed()), {{}, pose.yaw + heading}), .route = task};
}

// A map of a corridor 6 m long, with a barrier halfway.
class Corridor {
 public:
  explicit Corridor(std::uint64_t seed) : random_(seed) {}

  Scene Clear() {
    task_.open = true;
    AddFloor(0, 6, 0);
    return Mapped();
  }

  Scene Net() {
    AddFloor(0, 6, 0);
    Scene scene = Mapped();
    const double mesh = random_.Uniform(0.06, 0.12);
    for (int across = 0; 0.03 + across * mesh < kWidth; ++across) {
      for (int up = 1; up * mesh < kHeight; ++up) {
        scene.scan.Add({3 + random_.Normal() * 0.003, 0.03 + across * mesh, up * mesh}, {}, kCurved, kCurved);
      }
    }
    return scene;
  }

  Scene Trench() {
    const double gap = random_.Uniform(0.15, 0.19);
    AddFloor(0, 3, 0);
    AddFloor(3 + gap, 6, 0);
    AddFloor(3, 3 + gap, -random_.Uniform(0.5, 2));
    return Mapped();
  }

  // Smoothing the regions must not smooth away the step.
  Scene SmoothedKerb() {
    task_.scale = 0.5;
    task_.goal.z = 0.1;
    AddFloor(0, 3, 0);
    AddRiser(3, 0, 0.1);
    AddFloor(3, 6, 0.1);
    return Mapped();
  }

  // Each rise is within a legged robot's step, but no tread holds a foot.
  Scene Ladder() {
    task_.robot = "legged";
    task_.goal.z = 1.6;
    AddFloor(0, 3, 0);
    for (int i = 0; i < 8; ++i) {
      AddRiser(3 + 0.1 * i, 0.2 * i, 0.2);
      AddFloor(3 + 0.1 * i, i < 7 ? 3.1 + 0.1 * i : 6, 0.2 * (i + 1));
    }
    return Mapped();
  }

 private:
  static constexpr double kWidth = 1.2, kHeight = 1.5;

  void AddFloor(double from, double to, double z) { builder_.AddFace({from, 0, z}, kX * (to - from), kY * kWidth); }
  void AddRiser(double x, double z, double rise) { builder_.AddFace({x, 0, z}, kZ * rise, kY * kWidth); }
  Scene Mapped() {
    builder_.AddFace({}, kZ * kHeight, kX * 6);
    builder_.AddFace(kY * kWidth, kX * 6, kZ * kHeight);
    return {.scan = SampleFaces(builder_.BuildWithHiddenFaces(), 4000, 0.002, random_.Seed()), .route = task_};
  }

  Random random_;
  WorldBuilder builder_;
  RouteTask task_{.start = {1, 0.6, 0}, .goal = {5, 0.6, 0}};
};

}  // namespace

std::vector<NamedScene> RouteScenes() {
  const auto sweep = [](const Hazard& hazard) { return [=](std::uint64_t seed) { return SweepOf(hazard, seed); }; };
  const auto corridor = [](Scene (Corridor::*make)()) {
    return [=](std::uint64_t seed) { return (Corridor(seed).*make)(); };
  };
  return {{"route_open", sweep({})},
          {"route_person", sweep(Block(0.25, 0.2, 0, 1.8))},
          {"route_post", sweep(Block(0.08, 0.04, 0, 1.8))},
          {"route_crate", sweep(Block(0.4, 0.3, 0, 0.35))},
          {"route_bar", sweep(Block(0.1, 1.5, 0.5, 0.6))},
          {"route_kerb", sweep(Block(1, 1.5, 0, 0.12, true))},
          {"route_pit", sweep({Pit})},
          {"route_stairwell", sweep({Stairwell, true})},
          {"route_clear", corridor(&Corridor::Clear)},
          {"route_net", corridor(&Corridor::Net)},
          {"route_trench", corridor(&Corridor::Trench)},
          {"route_smoothed_kerb", corridor(&Corridor::SmoothedKerb)},
          {"route_ladder", corridor(&Corridor::Ladder)}};
}

}  // namespace facet::sim
