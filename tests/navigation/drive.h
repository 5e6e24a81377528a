#pragma once

#include "sim/random.h"
#include "tests/navigation/mapped.h"

namespace facet {

// Drives a loop around a furnished room's ramp and stairs, and counts how often a surface keeps its track id.
struct Drive {
  static constexpr int kFrames = 100;

  int kept = 0, changed = 0;  // Sightings of a plane that was seen in one of the 20 frames before.
  int confused = 0;           // Sightings under an id that another plane had first.
  std::size_t most_tracks = 0;

  // The poses given are off by about 1 cm and 0.1 degrees. Every tenth frame sees only the sensor's left.
  void Run(std::uint64_t seed, const sim::Sensor& sensor, Labels labels) {
    const sim::World world = sim::FurnishedRoom(seed);
    sim::Random random(seed);
    struct Sighting {
      std::uint64_t track;
      int frame;
    };
    std::map<std::int32_t, Sighting> last;
    std::map<std::uint64_t, std::int32_t> owner;
    Tracks tracks;
    for (int frame = 0; frame < kFrames; ++frame) {
      const double turn = 2 * kPi * frame / kFrames;
      const sim::Pose pose{world.places.at("start") + Vec3d{1.3 * std::cos(turn), 1.3 * std::sin(turn), 1.2}, 2 * turn};
      sim::Scan scan = sim::Capture(world, sensor, pose, frame);
      for (auto& p : scan.points) p = frame % 10 == 9 && p[1] < 0 ? std::array<float, 3>{} : p;
      const double yaw = pose.yaw + random.Normal() * 0.002;
      Setting setting{.viewpoint = Vector3{}};
      setting.options.navigation.tracking = {
          ToArray(pose.position + random.Normal3() * 0.01), {0, 0, std::sin(yaw / 2), std::cos(yaw / 2)}, tracks};
      const Mapped mapped = Map(scan, labels, setting);
      tracks = mapped.result.tracks.value();
      most_tracks = Max(most_tracks, tracks.tracks.size());
      for (const auto& [plane, id] : mapped.region_of) {
        const Region& region = mapped.result.regions[id - 1];
        if (plane <= 0 || !region.planar) continue;
        const auto before = last.find(plane);
        if (before != last.end() && frame - before->second.frame <= 20)
          ++(before->second.track == region.track ? kept : changed);
        last[plane] = {region.track, frame};
        confused += owner.emplace(region.track, plane).first->second != plane;
      }
    }
  }
  double persistence() const { return static_cast<double>(kept) / (kept + changed); }
};

}  // namespace facet
