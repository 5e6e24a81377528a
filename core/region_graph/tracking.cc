#include "core/region_graph/tracking.h"

#include <algorithm>

#include "kernels/math/eigen.h"
#include "kernels/math/scalar_math.h"

namespace facet {
namespace {

constexpr std::uint32_t kMaxUnseenFrames = 50;
constexpr double kFading = 0.7;  // Of a track's weight at each sighting, so that its plane follows a drifting pose.
constexpr double kMaxTurn = 12;  // Degrees.
constexpr double kPoseRadians = 0.003;
constexpr std::uint32_t kFragmentPoints = 150;
// In metres.
constexpr double kMaxOffPlane = 0.05;
constexpr double kMaxApart = 0.15;

using Eigen::Vector3d;

// A bounded piece of a plane in the fixed frame: a region, or all that has been seen of a track.
struct PlanePiece {
  Vector3d normal = Vector3d::Zero(), centre = Vector3d::Zero();
  double weight = 0;
  std::vector<Vector3d> extremes;

  std::array<Vector3d, 4> Axes() const {
    const Vector3d u = ToEigen(ToArray(Perpendicular(ToVec3(ToArray(normal))))), v = normal.cross(u);
    return {u, (u + v).normalized(), v, (v - u).normalized()};
  }

  Interval Extent(const Vector3d& axis) const {
    const auto [low, high] = Ends(axis);
    return {low.dot(axis), high.dot(axis)};
  }

  // Keeps the outermost point in each of eight directions.
  void Thin() {
    std::vector<Vector3d> kept;
    for (const Vector3d& axis : Axes()) {
      for (const Vector3d& p : Ends(axis)) {
        if (std::find(kept.begin(), kept.end(), p) == kept.end()) kept.push_back(p);
      }
    }
    for (Vector3d& p : kept) p -= normal * (p - centre).dot(normal);
    extremes = std::move(kept);
  }

  void Absorb(const PlanePiece& other) {
    const double share = other.weight / Max(weight + other.weight, 1e-9);
    normal = (normal + (other.normal - normal) * share).normalized();
    centre += (other.centre - centre) * share;
    weight += other.weight;
    extremes.insert(extremes.end(), other.extremes.begin(), other.extremes.end());
    Thin();
  }

  std::array<Vector3d, 2> Ends(const Vector3d& axis) const {
    const auto [low, high] = std::ranges::minmax_element(extremes, {}, [&](const Vector3d& p) { return p.dot(axis); });
    return {*low, *high};
  }
};

struct Followed {
  PlanePiece piece;
  std::uint64_t id = 0;  // 0 once merged into another.
  std::uint32_t unseen_frames = 0;
};

Eigen::Isometry3d PoseOf(const Tracking& tracking) {
  return Eigen::Translation3d(ToEigen(tracking.position)) *
         Eigen::Quaterniond(tracking.orientation.data()).normalized();
}

PlanePiece PieceOf(const Region& region, const Eigen::Isometry3d& pose) {
  PlanePiece piece{pose.linear() * ToEigen(region.normal), pose * ToEigen(region.centroid), double(region.points)};
  for (const Polygon& polygon : region.outline) {
    for (const Vector3& corner : polygon.outer) piece.extremes.push_back(pose * ToEigen(corner));
  }
  if (piece.extremes.empty()) piece.extremes = {piece.centre};
  piece.Thin();
  return piece;
}

bool Touch(const PlanePiece& a, const PlanePiece& b, double gap) {
  return std::ranges::all_of(a.Axes(), [&](const Vector3d& axis) {
    const Interval x = a.Extent(axis), y = b.Extent(axis);
    return Max(x.low - y.high, y.low - x.high) <= gap;
  });
}

// Judged by the better known plane. From its other side a thin sheet is the same surface; a wall's far face is not.
bool OneSurface(const PlanePiece& a, const PlanePiece& b, double rms, double metres) {
  const double cosine = std::abs(a.normal.dot(b.normal)), near = kMaxOffPlane / metres + rms;
  if (cosine < CosDegrees(kMaxTurn)) return false;
  const PlanePiece &surer = a.weight > b.weight ? a : b, &other = a.weight > b.weight ? b : a;
  const Vector3d apart = a.centre - b.centre;
  if (std::abs(apart.dot(surer.normal)) > near + kPoseRadians * apart.norm()) return false;
  // A ramp crosses the plane of the floor at its foot, and only there.
  if (cosine < CosDegrees(3) && other.Extent(surer.normal).length() > 2 * near) return false;
  return Touch(surer, other, kMaxApart / metres);
}

// A fragment, of a scan line or two, says little of its plane, but its middle still lies on the surface it came from.
const Followed* UnderFragment(std::span<const Followed> known, const PlanePiece& fragment, double metres) {
  const Followed* best = nullptr;
  double nearest = kMaxOffPlane / 2 / metres;
  for (const Followed& followed : known) {
    const double off_plane = std::abs((fragment.centre - followed.piece.centre).dot(followed.piece.normal));
    if (followed.id == 0 || followed.piece.weight < fragment.weight || off_plane >= nearest) continue;
    if (Touch(followed.piece, {.extremes = {fragment.centre}}, kMaxOffPlane / metres))
      best = &followed, nearest = off_plane;
  }
  return best;
}

std::vector<Followed> Read(const Tracks& tracks) {
  std::vector<Followed> all;
  for (const Track& track : tracks.tracks) {
    if (track.unseen_frames > kMaxUnseenFrames) continue;
    Followed& followed = all.emplace_back(Followed{
        {ToEigen(track.normal).normalized(), ToEigen(track.centre), track.weight}, track.id, track.unseen_frames + 1});
    for (const Vector3& point : track.extremes) followed.piece.extremes.push_back(ToEigen(point));
  }
  return all;
}

Tracks Write(std::vector<Followed> all, std::uint64_t last_id) {
  std::erase_if(all, [](const Followed& f) { return f.id == 0 || f.unseen_frames > kMaxUnseenFrames; });
  std::ranges::sort(all, {}, [](const Followed& f) { return std::tuple(f.unseen_frames, -f.piece.weight, f.id); });
  all.resize(Min(all.size(), kMaxTracks));
  Tracks tracks{.last_id = last_id};
  for (const auto& [piece, id, unseen_frames] : all) {
    Track& track = tracks.tracks.emplace_back(
        Track{id, unseen_frames, Min(piece.weight, 1e12), ToArray(piece.normal), ToArray(piece.centre)});
    for (const Vector3d& point : piece.extremes) track.extremes.push_back(ToArray(point));
  }
  return tracks;
}

}  // namespace

Tracked FollowTracks(const RegionGraph& graph, const Tracking& tracking) {
  const double metres = graph.space.metres;
  const Eigen::Isometry3d pose = PoseOf(tracking);
  std::vector<std::uint64_t> ids(graph.regions.size());
  std::vector<Followed> all = Read(tracking.tracks);
  const std::size_t known = all.size();
  std::uint64_t last_id = tracking.tracks.last_id;
  std::vector<Index> matches;
  for (const Region& region : graph.regions) {
    if (!graph.surfaces[region.id - 1].planar) continue;
    PlanePiece piece = PieceOf(region, pose);
    matches.clear();
    for (Index t = 0; t < known; ++t) {
      if (all[t].id != 0 && OneSurface(all[t].piece, piece, region.rms, metres)) matches.push_back(t);
    }
    if (matches.empty()) {
      const Followed* under =
          region.points < kFragmentPoints ? UnderFragment(std::span(all).first(known), piece, metres) : nullptr;
      ids[region.id - 1] = under != nullptr ? under->id : ++last_id;
      if (under == nullptr) all.push_back({std::move(piece), ids[region.id - 1]});
      continue;
    }
    // Tracks that one region spans are one surface. The best known of them gives it its id.
    Followed& kept = all[std::ranges::max(
        matches, {}, [&](Index t) { return std::pair(all[t].unseen_frames == 0, all[t].piece.weight); })];
    for (const Index t : matches) {
      if (&all[t] != &kept && all[t].unseen_frames > 0 && all[t].piece.weight < 8 * piece.weight) all[t].id = 0;
    }
    if (kept.unseen_frames > 0) kept.piece.weight *= kFading;
    if (kept.piece.normal.dot(piece.normal) < 0) piece.normal = -piece.normal;
    kept.piece.Absorb(piece);
    kept.unseen_frames = 0;
    ids[region.id - 1] = kept.id;
  }
  return {std::move(ids), Write(std::move(all), last_id)};
}

}  // namespace facet
