#include <algorithm>

#include "core/device/parallel.h"
#include "core/region_graph/creases.h"

namespace facet {
namespace {

// In cells.
constexpr double kSnap = 1.5;
constexpr double kCutCorner = 2;

// A crease as one of its surfaces sees it.
struct Target {
  Line line;  // With the surface on its left.
  Box2<double> box;
  Interval range;
  double blur = 0;
  Index crease = 0;
  bool used = false;

  Vec2d middle() const { return line.At((range.low + range.high) / 2); }
};

// The mean distance of a side from a target that it lies along, or kHuge.
double Misfit(Vec2d from, Vec2d to, double cell, const Target& target) {
  const double a = std::abs(target.line.Leftward(from)), b = std::abs(target.line.Leftward(to));
  if (Max(a, b) > kSnap * cell + target.blur) return kHuge;
  const double start = target.line.Along(from), end = target.line.Along(to), length = Norm(to - from);
  const double shared = Min(end, target.range.high) - Max(start, target.range.low);
  return end - start > 0.5 * length && shared > 0.3 * Min(length, target.range.length()) ? (a + b) / 2 : kHuge;
}

class Snapper {
 public:
  void Snap(std::vector<Target>& targets, Ring& ring) {
    const double cell = std::ranges::max(ring.sides, {}, &Side::cell).cell;
    close_.clear();
    for (Target& target : targets) {
      if (ring.box.Overlaps(target.box, kSnap * cell + target.blur)) close_.push_back(&target);
    }
    // Two parallel creases are joined by a new side, which may lie along a third.
    for (int pass = 0; pass < 2 && !std::ranges::all_of(close_, &Target::used); ++pass) {
      Match(ring);
      stretches_.clear();
      for (std::size_t i = 0, n = matched_.size(); i < n; ++i) {
        const Side& side = matched_[i].side;
        const double length = Norm(ring.End(i) - side.start);
        const bool between_creases =
            matched_[(i + n - 1) % n].side.crease != kNone && matched_[(i + 1) % n].side.crease != kNone;
        const bool free = side.crease == kNone;
        if (free && (Unfold(matched_[i], length) || (between_creases && length < kCutCorner * side.cell))) continue;
        stretches_.push_back(matched_[i]);
      }
      Ring snapped = JoinStretches(stretches_, ring.shell);
      if (!snapped.sides.empty()) ring = std::move(snapped);
    }
  }

 private:
  void Match(const Ring& ring) {
    matched_.clear();
    for (std::size_t i = 0; i < ring.sides.size(); ++i) {
      const Vec2d from = ring.sides[i].start, to = ring.End(i);
      Stretch& stretch = matched_.emplace_back(Stretch{{from, Direction(to - from)}, ring.sides[i]});
      Target* best = nullptr;
      double least = kHuge;
      for (Target* target : close_) {
        const double misfit = Misfit(from, to, stretch.side.cell, *target);
        if (misfit < least) least = misfit, best = target;
      }
      if (best != nullptr) best->used = true, stretch.line = best->line, stretch.side.crease = best->crease;
    }
  }

  // Replaces a side by the short creases that zigzag along it, as those of a flight's treads and risers do.
  bool Unfold(const Stretch& stretch, double length) {
    zigzag_.clear();
    double covered = 0;
    for (Target* target : close_) {
      const double along = stretch.line.Along(target->middle()),
                   cosine = Dot(target->line.direction, stretch.line.direction);
      if (target->used || along < 0 || along > length || cosine < 0.2 ||
          std::abs(stretch.line.Leftward(target->middle())) > stretch.side.cell) {
        continue;
      }
      zigzag_.emplace_back(along, target);
      covered += target->range.length() * cosine;
    }
    if (zigzag_.size() < 2 || covered < 0.6 * length || covered > 2 * length) return false;
    std::ranges::sort(zigzag_);
    for (const auto& [along, target] : zigzag_) {
      target->used = true;
      stretches_.push_back({target->line, {target->line.At(target->range.low), stretch.side.cell, target->crease}});
    }
    return true;
  }

  std::vector<Target*> close_;
  std::vector<Stretch> matched_, stretches_;
  std::vector<std::pair<double, Target*>> zigzag_;
};

// A crease that ends about where the smaller surface's snapped outline does ends exactly there.
void FitEnds(const OutlinedPlane& smaller, Crease& crease) {
  if (crease.intervals.empty()) return;
  const Interval extent = smaller.Extent(crease.direction);
  const double start = Dot(crease.point, crease.direction), near = 2 * smaller.rings[0].sides[0].cell;
  Interval &first = crease.intervals.front(), &last = crease.intervals.back();
  const double low = extent.low - start, high = extent.high - start;
  if (std::abs(first.low - low) < Min(near, first.length() / 3)) first.low = low;
  if (std::abs(last.high - high) < Min(near, last.length() / 3)) last.high = high;
}

}  // namespace

void SnapToCreases(const std::vector<Pair>& pairs, std::vector<Crease>& creases, std::vector<OutlinedPlane>& surfaces) {
  std::vector<std::vector<Target>> targets(surfaces.size());
  for (Index p = 0; p < pairs.size(); ++p) {
    const Crease& crease = creases[p];
    for (int end = 0; end < 2 && !crease.intervals.empty(); ++end) {
      const Index s = end == 0 ? pairs[p].a : pairs[p].b;
      Line line = crease.In(surfaces[s]);
      Interval range{crease.intervals.front().low, crease.intervals.back().high};
      const double leftward = Cross(line.direction, surfaces[s].FlatDirection(crease.into[end]));
      if (leftward == 0) continue;
      if (leftward < 0) line.direction = line.direction * -1, range = {-range.high, -range.low};
      Target& target = targets[s].emplace_back(Target{line, {}, range, crease.blur[end], p});
      for (const double along : {range.low, range.high}) target.box.Add(line.At(along));
    }
  }
  ForEachOnHost(surfaces.size(), pairs.size() > 256, [&](Index s) {
    thread_local Snapper snapper;
    for (Ring& ring : surfaces[s].rings) snapper.Snap(targets[s], ring);
  });
  for (Index p = 0; p < pairs.size(); ++p) FitEnds(surfaces[pairs[p].b], creases[p]);
}

}  // namespace facet
