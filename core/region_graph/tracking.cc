#include "core/region_graph/tracking.h"

#include <algorithm>

#include "core/region_graph/surface.h"
#include "kernels/math/scalar_math.h"

namespace facet::navigation {
namespace {

constexpr std::uint32_t kMaxUnseenFrames = 50;
constexpr double kFading = 0.7;  // Of a track's weight at each sighting, so that its plane follows a drifting pose.
constexpr double kMaxTurn = 12;  // Degrees.
constexpr double kPoseRadians = 0.003;
constexpr std::uint32_t kGlimpsePoints = 150;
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

bool Touch(const Patch& a, const Patch& b, double gap) {
  return std::ranges::all_of(a.Axes(), [&](Vec3d axis) {
    const Interval x = a.Extent(axis), y = b.Extent(axis);
    return Max(x.low - y.high, y.low - x.high) <= gap;
  });
}

// Judged by the better known plane. From its other side a thin sheet is the same surface; a wall's far face is not.
bool OneSurface(const Patch& a, const Patch& b, double rms, double metres) {
  const double cosine = std::abs(Dot(a.normal, b.normal)), near = kMaxOffPlane / metres + rms;
  if (cosine < CosDegrees(kMaxTurn)) return false;
  const Patch &surer = a.weight > b.weight ? a : b, &other = a.weight > b.weight ? b : a;
  const Vec3d apart = a.centre - b.centre;
  if (std::abs(Dot(apart, surer.normal)) > near + kPoseRadians * Norm(apart)) return false;
  // A ramp crosses the plane of the floor at its foot, and only there.
  if (cosine < CosDegrees(3) && other.Extent(surer.normal).length() > 2 * near) return false;
  return Touch(surer, other, kMaxApart / metres);
}

// A glimpse of a scan line or two says little of its plane, but its middle still lies on the surface it came from.
const Followed* UnderGlimpse(std::span<const Followed> known, const Patch& glimpse, double metres) {
  const Followed* best = nullptr;
  double nearest = kMaxOffPlane / 2 / metres;
  for (const Followed& followed : known) {
    const double off_plane = std::abs(Dot(glimpse.centre - followed.patch.centre, followed.patch.normal));
    if (followed.id == 0 || followed.patch.weight < glimpse.weight || off_plane >= nearest) continue;
    if (Touch(followed.patch, {.extremes = {glimpse.centre}}, kMaxOffPlane / metres))
      best = &followed, nearest = off_plane;
  }
  return best;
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
      if (all[t].id != 0 && OneSurface(all[t].patch, patch, region.rms, metres)) matches.push_back(t);
    }
    if (matches.empty()) {
      const Followed* under =
          region.points < kGlimpsePoints ? UnderGlimpse(std::span(all).first(known), patch, metres) : nullptr;
      region.track = under != nullptr ? under->id : ++last_id;
      if (under == nullptr) all.push_back({std::move(patch), region.track});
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
