#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/scan.h"

// The benchmark's scenes: a world, a sensor and the right answer, all drawn from one seed.
namespace facet::sim {

// Enough to put a depth frame's points back in their pixels. The camera is at the cloud's origin.
struct Camera {
  int rows = 0, columns = 0;
  double focal = 0;           // In pixels.
  double yaw = 0, pitch = 0;  // Of its axis in the cloud's frame, in radians; pitch is upwards.
};

// A route to ask for, and what to judge the answer by.
struct RouteTask {
  struct Solid {
    Vec3d low, high;
  };
  // One sweep, from above the world's origin.
  struct Sweep {
    Pose pose;                  // Of the cloud's frame in the world's.
    double lowest_beam = 0;     // Its elevation, in radians.
    bool hazard_shown = false;  // Whether ten or more rays end differently for the hazard.
    std::vector<Solid> solids;  // In the world's frame.
  };

  std::string robot = "wheeled";
  Vec3d start, goal;            // In the cloud's frame.
  std::optional<double> scale;  // The smoothing to ask for.
  bool open = false;            // Nothing is in the way, so the goal should be reached.
  std::optional<Sweep> sweep;   // Otherwise a map of a corridor, through which no route is safe unless it is open.
};

struct Scene {
  Scan scan;  // Its `pieces` are the truth, with 0 for a point that is not judged.
  std::optional<Camera> camera;
  std::optional<RouteTask> route;
};

struct NamedScene {
  std::string name;
  std::function<Scene(std::uint64_t seed)> make;
};

// Five sensors with white noise and every kind of outlier, in a random hall or yard.
std::vector<NamedScene> SensorScenes();
// Situations that users of other tools have reported.
std::vector<NamedScene> HardScenes();
// What real sensors and streets have that those lack.
std::vector<NamedScene> RealisticScenes();
// A hazard between a robot and its goal.
std::vector<NamedScene> RouteScenes();
std::vector<NamedScene> AllScenes();

// The scene "map" at any size, with a hall for every 500,000 points.
Scene HallMap(std::uint64_t seed, std::size_t points);

}  // namespace facet::sim
