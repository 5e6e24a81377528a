#include "core/navigation/footing.h"

#include <algorithm>
#include <utility>

namespace facet {
namespace {

constexpr double kHair = 0.002;  // So that a step of exactly the robot's limit, or of none, is taken.
constexpr Index kStride[] = {1, Terrain::kRow};

}  // namespace

Footing::Footing(const Terrain& terrain, std::optional<Vec3d> viewpoint) : terrain_(terrain), robot_(terrain.robot()) {
  AddSeenGround();
  if (viewpoint && robot_.blind_radius != 0) patch_ = FindBlindPatch(*viewpoint);
  if (patch_) AddBlindPatch(*patch_);
  // Across n empty cells, points are n + 1 cells apart on average.
  const int widest_gap = Max(static_cast<int>(robot_.max_gap / terrain.cell() + 0.01) - 1, 0);
  for (const int axis : {0, 1, 0}) Link(axis, widest_gap);
  Link(1, 0);
  if (!too_large()) FitFootprint();
}

Index Footing::FirstIn(Index column) const {
  const auto found = first_in_.find(column);
  return found == first_in_.end() ? kNone : found->second;
}

Index Footing::Add(Index column, std::int32_t label, double height, Index points) {
  Index& first = first_in_.try_emplace(column, kNone).first->second;
  spots_.push_back(
      {.column = column, .label = label, .height = float(height), .points = points, .other_storey = first});
  return first = spots_.size() - 1;
}

// Marks the ground voxels that lie under other ground. The gaps between the upper one's points are no openings, so
// what its outline covers nearby is marked too.
std::vector<bool> Footing::FindCovered() const {
  const std::vector<Voxel>& voxels = terrain_.voxels();
  std::vector<bool> covered(voxels.size());
  const auto cover_around = [&](const Voxel& upper) {
    const double height = terrain_.Height(upper);
    terrain_.ForColumnsNear(terrain_.Centre(upper.column(), 0), 3 * terrain_.cell(), [&](Index column) {
      for (const Voxel& lower : terrain_.Column(column)) {
        const auto v = &lower - voxels.data();
        if (covered[v] || !terrain_.Bears(lower.label()) || lower.label() == upper.label()) continue;
        const double below = height - terrain_.Height(lower);
        covered[v] = below > 0.02 && below < robot_.height &&
                     terrain_.OutlineCovers(upper.label(), terrain_.Centre(column, height));
      }
    });
  };
  for (Index v = 0, last = kNone; v < voxels.size(); ++v) {
    if (!terrain_.IsGround(voxels[v].label())) continue;
    Index lower = std::exchange(last, v), upper = v;
    if (lower == kNone || voxels[lower].column() != voxels[upper].column()) continue;
    const double apart = terrain_.Height(voxels[upper]) - terrain_.Height(voxels[lower]);
    if (apart < 0) std::swap(lower, upper), last = upper;
    if (std::abs(apart) >= robot_.height) continue;
    covered[lower] = true;
    cover_around(voxels[upper]);
  }
  return covered;
}

void Footing::AddSeenGround() {
  const std::vector<Voxel>& voxels = terrain_.voxels();
  const std::vector<bool> covered = FindCovered();
  first_in_.reserve(voxels.size() / 2);
  for (std::size_t v = 0; v < voxels.size() && !too_large(); ++v) {
    const Voxel& voxel = voxels[v];
    if (covered[v] || !terrain_.Bears(voxel.label())) continue;
    const double height = terrain_.Height(voxel);
    if (!terrain_.Blocked(terrain_.Column(voxel.column()), height, height + robot_.max_step + kHair)) {
      Add(voxel.column(), voxel.label(), height, voxel.points);
    }
  }
}

// The spot that is one step from another, some cells further along an axis.
Index Footing::StepFrom(const Spot& spot, int axis, int cells) const {
  for (Index s = FirstIn(spot.column + cells * kStride[axis]); s != kNone; s = spots_[s].other_storey) {
    const double climb = (terrain_.Climb(spot.label, axis) + terrain_.Climb(spots_[s].label, axis)) / 2 * cells;
    if (std::abs(spots_[s].height - spot.height - climb) <= robot_.max_step + kHair) return s;
  }
  return kNone;
}

void Footing::Link(int axis, int widest_gap) {
  for (Index s = 0, count = spots_.size(); s < count && !too_large(); ++s) {
    for (int cells = 1; spots_[s].next[axis] == kNone && cells <= widest_gap + 1; ++cells) {
      const Index to = StepFrom(spots_[s], axis, cells);
      if (to == kNone) continue;
      if (spots_[to].next[axis + 2] == kNone) Bridge(s, to, axis, cells);
      break;
    }
  }
}

// Links two spots through new ones, unless the columns between them hold an obstacle or show a hole.
void Footing::Bridge(Index from, Index to, int axis, int cells) {
  const Spot first = spots_[from], last = spots_[to];
  const double low = Min(first.height, last.height),
               top = Max<double>(low + robot_.max_step, Max(first.height, last.height));
  const double length = (cells + 2) * terrain_.cell();
  for (int i = 1; i < cells; ++i) {
    const Index column = first.column + i * kStride[axis];
    if (terrain_.Blocked(terrain_.Column(column), low, top + kHair) ||
        terrain_.ShowsHole(column, low, axis == 0 ? Vec3d{length, 0, 0} : Vec3d{0, length, 0})) {
      return;
    }
  }
  for (int i = 1; i <= cells; ++i) {
    const Spot& nearer = 2 * i <= cells ? first : last;
    const double height = nearer.height + terrain_.Climb(nearer.label, axis) * (2 * i <= cells ? i : i - cells);
    const Index next = i < cells ? Add(first.column + i * kStride[axis], nearer.label, height, 0) : to;
    spots_[from].next[axis] = next;
    spots_[next].next[axis + 2] = from;
    from = next;
  }
}

// Spreads the nearest missing neighbour from spot to spot, as far as the footprint reaches.
void Footing::FitFootprint() {
  struct Offset {
    std::int16_t x = 0, y = 0;

    int squared() const { return x * x + y * y; }
  };
  static constexpr Offset kWays[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}}, kFar{1000, 0};
  // A gap in an obstacle is no more to be trusted than one in the ground.
  const double squared_radius = Square(Max(robot_.width, robot_.max_gap) / 2 / terrain_.cell() + 0.5);
  std::vector<Offset> nearest(spots_.size(), kFar);
  std::vector<Index> wave, next_wave;
  for (Index s = 0; s < spots_.size(); ++s) {
    const auto missing = std::ranges::find(spots_[s].next, kNone);
    if (missing == spots_[s].next.end()) continue;
    nearest[s] = kWays[missing - spots_[s].next.begin()];
    wave.push_back(s);
  }
  for (; !wave.empty(); wave.swap(next_wave), next_wave.clear()) {
    for (const Index s : wave) {
      for (int way = 0; way < 4; ++way) {
        const Index n = spots_[s].next[way];
        const Offset offset{std::int16_t(nearest[s].x - kWays[way].x), std::int16_t(nearest[s].y - kWays[way].y)};
        if (n == kNone || offset.squared() >= Min<double>(nearest[n].squared(), squared_radius)) continue;
        nearest[n] = offset;
        next_wave.push_back(n);
      }
    }
  }
  for (Index s = 0; s < spots_.size(); ++s) spots_[s].fits = nearest[s].squared() >= squared_radius;
}

}  // namespace facet
