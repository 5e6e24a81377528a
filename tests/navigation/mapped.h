#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/segmenter.h"
#include "sim/scan.h"
#include "sim/truth.h"
#include "sim/worlds.h"

namespace facet {

enum class Labels { kTrue, kFound };

// A simulated scan's result, with its regions matched to the world's planes.
struct Mapped {
  Result result;
  std::vector<std::int32_t> plane_of;               // By region id: the plane that most of its points are on.
  std::map<std::int32_t, std::uint32_t> region_of;  // Each plane's largest region.

  const Region& On(const sim::World& world, Vec3d point) const {
    return result.regions.at(region_of.at(sim::PlaneAt(world, point)) - 1);
  }
  const Edge* Between(const Region& a, const Region& b) const {
    const auto found = std::ranges::find(result.edges, std::pair(Min(a.id, b.id), Max(a.id, b.id)),
                                         [](const Edge& edge) { return std::pair(edge.a, edge.b); });
    return found == result.edges.end() ? nullptr : &*found;
  }
};

struct Setting {
  Options options;
  std::optional<Vector3> viewpoint, up;
  Vector3 origin = {};
  int threads = 0;
};

inline Mapped Map(const sim::Scan& scan, Labels labels, const Setting& setting = {}) {
  Frame frame = FrameOf(scan.points);
  frame.viewpoint = setting.viewpoint, frame.up = setting.up, frame.origin = setting.origin;
  std::vector<std::int32_t> given = scan.pieces;
  std::ranges::replace(given, sim::kCurved, kNoRegion);
  if (labels == Labels::kTrue) frame.given_labels = given;
  const std::unique_ptr<Device> cpu = OpenCpu(0, setting.threads);
  Mapped mapped{cpu->NewSegmenter().value()->Segment(frame, setting.options).value()};

  std::vector<std::map<std::int32_t, int>> votes(mapped.result.regions.size() + 1);
  for (std::size_t i = 0; i < scan.labels.size(); ++i) ++votes[Max(mapped.result.labels[i], 0)][scan.labels[i]];
  mapped.plane_of = {0};
  for (std::uint32_t id = 1; id < votes.size(); ++id) {
    const auto most = std::ranges::max_element(votes[id], {}, [](const auto& vote) { return vote.second; });
    mapped.plane_of.push_back(most->first);
    mapped.region_of.emplace(mapped.plane_of.back(), id);
  }
  return mapped;
}

// Edges against the planes that truly meet. Steps are left out, as they join planes that do not.
struct EdgeScore {
  using Planes = std::pair<std::int32_t, std::int32_t>;

  int right = 0, steps = 0;
  std::vector<Planes> wrong, missed;

  void Add(const Mapped& mapped, const sim::World& world) {
    const auto contacts = sim::Contacts(world);
    std::set<Planes> found;
    for (const Edge& edge : mapped.result.edges) {
      const std::int32_t a = mapped.plane_of[edge.a], b = mapped.plane_of[edge.b];
      steps += edge.shape == EdgeShape::kStep;
      if (edge.shape != EdgeShape::kStep && a > 0 && b > 0 && a != b) found.emplace(Min(a, b), Max(a, b));
    }
    for (const Planes& planes : found) contacts.contains(planes) ? void(++right) : wrong.push_back(planes);
    for (const auto& [planes, length] : contacts) {
      if (!found.contains(planes)) missed.push_back(planes);
    }
  }
  double precision() const { return static_cast<double>(right) / (right + wrong.size()); }
  double recall() const { return static_cast<double>(right) / (right + missed.size()); }
};

}  // namespace facet
