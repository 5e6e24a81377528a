#include "core/navigation/tracking.h"

#include <algorithm>

#include "core/navigation/surface.h"
#include "kernels/scalar_math.h"

namespace facet::navigation {
namespace {

constexpr std::uint32_t kMaxUnseenFrames = 50;
constexpr double kFading = 0.7;  // Of a track's weight at each sighting, so that its plane follows a drifting pose.
constexpr double kMaxTurn = 20;  // Degrees.
// In metres.
constexpr double kMaxOffPlane = 0.05;
constexpr double kMaxApart = 0.15;

// A flat patch in the fixed frame: a region, or all that has been seen of a track.
struct Patch {
  Vec3d normal, centre;
  double weight = 0;
  std::vector<Vec3d> extremes;

  std::array<Vec3d, 4> Axes() const {
    const Vec3d u = Perpendicular(normal), v = Cross(normal, u);
    return {u, Normalized(u + v), v, Normalized(v - u)};
  }

  Interval Extent(Vec3d axis) const {
    const auto [low, high] = std::ranges::minmax(extremes, {}, [&](Vec3d p) { return Dot(p, axis); });
    return {Dot(low, axis), Dot(high, axis)};
  }

  // Keeps the outermost point in each of eight directions.
  void Thin() {
    std::vector<Vec3d> kept;
    for (const Vec3d axis : Axes()) {
      const auto [low, high] = std::ranges::minmax(extremes, {}, [&](Vec3d p) { return Dot(p, axis); });
      for (const Vec3d p : {low, high}) {
        if (std::ranges::find(kept, p) == kept.end()) kept.push_back(p);
      }
    }
    for (Vec3d& p : kept) p = p - normal * Dot(p - centre, normal);
    extremes = std::move(kept);
  }

  void Absorb(const Patch& other) {
    const double share = other.weight / Max(weight + other.weight, 1e-9);
    normal = Normalized(normal + (other.normal - normal) * share);
    centre += (other.centre - centre) * share;
    weight += other.weight;
    extremes.insert(extremes.end(), other.extremes.begin(), other.extremes.end());
    Thin();
  }
};

struct Followed {
  Patch patch;
  std::uint64_t id = 0;  // 0 once merged into another.
  std::uint32_t unseen_frames = 0;
};

Patch PatchOf(const Region& region, const Tracking& pose) {
  const auto [x, y, z, w] = pose.orientation;
  const double scale = 2 / (x * x + y * y + z * z + w * w);
  const auto turned = [axis = Vec3d{x, y, z}, w = w, scale](const Vector3& a) {
    const Vec3d v = ToVec3(a), across = Cross(axis, v);
    return v + (across * w + Cross(axis, across)) * scale;
  };
  Patch patch{turned(region.normal), turned(region.centroid) + ToVec3(pose.position), double(region.points)};
  for (const Polygon& polygon : region.outline) {
    for (const Vector3& corner : polygon.outer) patch.extremes.push_back(turned(corner) + ToVec3(pose.position));
  }
  if (patch.extremes.empty()) patch.extremes = {patch.centre};
  patch.Thin();
  return patch;
}

// How far two patches are from one plane, judged by the better known plane; kHuge unless they are one surface.
double Misfit(const Patch& a, const Patch& b, double rms, double metres) {
  // Seen from its other side, a thin sheet is the same surface, but a wall's far face is not: the distance tells.
  if (std::abs(Dot(a.normal, b.normal)) < CosDegrees(kMaxTurn)) return kHuge;
  const Patch& surer = a.weight > b.weight ? a : b;
  const double off_plane = std::abs(Dot(a.centre - b.centre, surer.normal));
  if (off_plane > kMaxOffPlane / metres + rms + 0.003 * Norm(a.centre - b.centre)) return kHuge;
  // A ramp crosses the plane of the floor at its foot, and only there.
  const Interval heights = (&surer == &a ? b : a).Extent(surer.normal);
  if (heights.length() > 4 * (kMaxOffPlane / metres + rms) && std::abs(Dot(a.normal, b.normal)) < CosDegrees(3))
    return kHuge;
  for (const Vec3d axis : surer.Axes()) {
    const Interval x = a.Extent(axis), y = b.Extent(axis);
    if (Max(x.low - y.high, y.low - x.high) > kMaxApart / metres) return kHuge;
  }
  return off_plane;
}

std::vector<Followed> Read(const Tracks& tracks) {
  std::vector<Followed> all;
  for (const Track& track : tracks.tracks) {
    if (track.unseen_frames > kMaxUnseenFrames) continue;
    Followed& followed = all.emplace_back(Followed{
        {Normalized(ToVec3(track.normal)), ToVec3(track.centre), track.weight}, track.id, track.unseen_frames + 1});
    for (const Vector3& point : track.extremes) followed.patch.extremes.push_back(ToVec3(point));
  }
  return all;
}

Tracks Write(std::vector<Followed> all, std::uint64_t last_id) {
  std::erase_if(all, [](const Followed& f) { return f.id == 0 || f.unseen_frames > kMaxUnseenFrames; });
  std::ranges::sort(all, {}, [](const Followed& f) { return std::tuple(f.unseen_frames, -f.patch.weight, f.id); });
  all.resize(Min(all.size(), kMaxTracks));
  Tracks tracks{.last_id = last_id};
  for (const auto& [patch, id, unseen_frames] : all) {
    Track& track = tracks.tracks.emplace_back(
        Track{id, unseen_frames, Min(patch.weight, 1e12), ToArray(patch.normal), ToArray(patch.centre)});
    for (const Vec3d point : patch.extremes) track.extremes.push_back(ToArray(point));
  }
  return tracks;
}

}  // namespace

void ReportTracks(const Tracking& tracking, Result& result) {
  const double metres = MetresPer(result.parameters.options.unit);
  std::vector<Followed> all = Read(tracking.tracks);
  const std::size_t known = all.size();
  std::uint64_t last_id = tracking.tracks.last_id;
  std::vector<Index> matches;
  for (Region& region : result.regions) {
    if (!region.planar) continue;
    Patch patch = PatchOf(region, tracking);
    matches.clear();
    for (Index t = 0; t < known; ++t) {
      if (all[t].id != 0 && Misfit(all[t].patch, patch, region.rms, metres) < kHuge) matches.push_back(t);
    }
    if (matches.empty()) {
      region.track = ++last_id;
      all.push_back({std::move(patch), region.track});
      continue;
    }
    // Tracks that one region spans are one surface. The best known of them gives it its id.
    Followed& kept = all[std::ranges::max(
        matches, {}, [&](Index t) { return std::pair(all[t].unseen_frames == 0, all[t].patch.weight); })];
    for (const Index t : matches) {
      if (&all[t] != &kept && all[t].unseen_frames > 0 && all[t].patch.weight < 8 * patch.weight) all[t].id = 0;
    }
    if (kept.unseen_frames > 0) kept.patch.weight *= kFading;
    if (Dot(kept.patch.normal, patch.normal) < 0) patch.normal = -patch.normal;
    kept.patch.Absorb(patch);
    kept.unseen_frames = 0;
    region.track = kept.id;
  }
  result.tracks = Write(std::move(all), last_id);
}

}  // namespace facet::navigation
