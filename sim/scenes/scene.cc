#include "sim/scenes/scene.h"

namespace facet::sim {

std::vector<NamedScene> AllScenes() {
  std::vector<NamedScene> all;
  for (const auto& scenes : {SensorScenes(), HardScenes(), RealisticScenes(), RouteScenes()}) {
    all.insert(all.end(), scenes.begin(), scenes.end());
  }
  return all;
}

}  // namespace facet::sim
