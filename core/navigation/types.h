#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/frame.h"

// These mirror proto/facet/v1/navigation.proto, which describes each field.
namespace facet {

inline constexpr std::size_t kMaxTracks = 1024;
inline constexpr std::size_t kTrackExtremes = 8;

struct Polygon {
  std::vector<Vector3> outer;
  std::vector<std::vector<Vector3>> holes;
};

struct Staircase {
  std::vector<std::uint32_t> treads;
  double rise = 0;
  double going = 0;
  double width = 0;
  Vector3 heading = {};
  std::uint32_t steps = 0;
  std::uint32_t bottom = 0;
  std::uint32_t top = 0;
};

struct BlindPatch {
  Vector3 centre = {};
  double radius = 0;
  std::uint32_t region = 0;
};

struct Route {
  bool found = false;
  std::string reason;
  std::vector<std::uint32_t> regions;
  std::vector<Vector3> crossings;
  std::vector<Vector3> path;
  double length = 0;
};

struct Track {
  std::uint64_t id = 0;
  std::uint32_t unseen_frames = 0;
  double weight = 0;
  Vector3 normal = {};
  Vector3 centre = {};
  std::vector<Vector3> extremes;
};

struct Tracks {
  std::vector<Track> tracks;
  std::uint64_t last_id = 0;
};

}  // namespace facet
