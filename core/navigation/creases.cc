#include "core/navigation/creases.h"

#include <algorithm>

#include "core/navigation/parallel.h"

namespace facet::navigation {
namespace {

constexpr double kMinSine = 0.07;  // Of the angle between planes: at 4 degrees their line is too uncertain.
constexpr double kBlurOverRms = 2;
// In cells.
constexpr double kReach = 0.75;
constexpr double kMinLength = 0.7;
constexpr double kSnap = 1.5;

Line LineIn(const Surface& surface, const Crease& crease) {
  return {surface.Flat(crease.point), surface.FlatDirection(crease.direction)};
}

Vec3d Into(const Surface& surface, const Line& line, const Reach& reach, double length) {
  if (reach.rim < 0.3 * length) return {};
  const double lean =
      std::abs(reach.lean) > 0.3 * reach.rim ? reach.lean : line.Leftward(surface.Flat(surface.centroid));
  return surface.RaisedDirection(line.direction.Left()) * (lean > 0 ? 1 : -1);
}

Crease FindCrease(const Surface& a, const Surface& b) {
  const Vec3d across = Cross(a.normal, b.normal);
  const double sine = Norm(across);
  if (!a.planar || !b.planar || a.rings.empty() || b.rings.empty() || sine < kMinSine) return {};
  Crease crease{.direction = across * (1 / sine)};
  const Vec3d towards_a = Cross(crease.direction, b.normal);
  crease.point = b.centroid - towards_a * a.Above(b.centroid, towards_a);
  crease.blur = {kBlurOverRms * b.rms / sine, kBlurOverRms * a.rms / sine};

  const Line in_a = LineIn(a, crease), in_b = LineIn(b, crease);
  const auto near = [&](const Surface& surface, const Line& line, double along, double blur) {
    return kReach * surface.CellAt(line.At(along), line.direction.Left()) + blur;
  };
  thread_local Reach reach_a, reach_b;
  b.FindReach(in_b, {-1e12, 1e12}, near(b, in_b, 0, crease.blur[1]), reach_b);
  if (reach_b.intervals.empty()) return {};
  const Interval range{reach_b.intervals.front().low, reach_b.intervals.back().high};
  const double middle = (range.low + range.high) / 2;
  a.FindReach(in_a, range, near(a, in_a, middle, crease.blur[0]), reach_a);
  crease.intervals = Intersection(reach_a.intervals, reach_b.intervals);

  const double length = Length(crease.intervals);
  const double cell = Min(a.CellAt(in_a.At(middle), in_a.direction), b.CellAt(in_b.At(middle), in_b.direction));
  if (length < kMinLength * cell) return {};
  crease.into = {Into(a, in_a, reach_a, length), Into(b, in_b, reach_b, length)};
  return crease;
}

struct Target {
  Line line;  // With the surface on its left.
  Box2<double> box;
  Interval range;
  double blur = 0;
  Index crease = 0;
};

// The mean distance of a side from a target that it lies along, or kHuge.
double Misfit(Vec2d from, Vec2d to, double cell, const Target& target) {
  const double near = kSnap * cell + target.blur;
  const double a = std::abs(target.line.Leftward(from)), b = std::abs(target.line.Leftward(to));
  if (Max(a, b) > near) return kHuge;
  const double start = target.line.Along(from), end = target.line.Along(to), length = Norm(to - from);
  const double shared = Min(end, target.range.high) - Max(start, target.range.low);
  return end - start > 0.5 * length && shared > 0.3 * Min(length, target.range.length()) ? (a + b) / 2 : kHuge;
}

void Snap(const std::vector<Target>& targets, Ring& ring) {
  thread_local std::vector<Stretch> stretches;
  thread_local std::vector<const Target*> close;
  const double cell = std::ranges::max(ring.sides, {}, &Side::cell).cell;
  close.clear();
  for (const Target& target : targets) {
    if (ring.box.Overlaps(target.box, kSnap * cell + target.blur)) close.push_back(&target);
  }
  if (close.empty()) return;
  stretches.clear();
  for (std::size_t i = 0; i < ring.sides.size(); ++i) {
    const Vec2d from = ring.sides[i].start, to = ring.End(i);
    Stretch& stretch = stretches.emplace_back(Stretch{{from, Direction(to - from)}, ring.sides[i]});
    double best = kHuge;
    for (const Target* target : close) {
      const double misfit = Misfit(from, to, stretch.side.cell, *target);
      if (misfit < best) best = misfit, stretch.line = target->line, stretch.side.crease = target->crease;
    }
  }
  // A short side between two creases only cuts the corner that they make.
  std::size_t count = 0;
  const Index first = stretches[0].side.crease;
  for (std::size_t i = 0, n = stretches.size(), before = stretches.back().side.crease; i < n; ++i) {
    const Side side = stretches[i].side;
    const Index after = i + 1 < n ? stretches[i + 1].side.crease : first;
    const bool cut =
        side.crease == kNone && before != kNone && after != kNone && Norm(ring.End(i) - side.start) < 2 * side.cell;
    if (!cut) stretches[count++] = stretches[i];
    before = side.crease;
  }
  Ring snapped = JoinStretches(std::span(stretches).first(count), ring.shell);
  if (!snapped.sides.empty()) ring = std::move(snapped);
}

// A crease that ends about where the smaller surface's snapped outline does ends exactly there.
void FitEnds(const Surface& smaller, Crease& crease) {
  if (crease.intervals.empty()) return;
  const Interval extent = smaller.Extent(crease.direction);
  const double start = Dot(crease.point, crease.direction), near = 2 * smaller.rings[0].sides[0].cell;
  Interval &first = crease.intervals.front(), &last = crease.intervals.back();
  const double low = extent.low - start, high = extent.high - start;
  if (std::abs(first.low - low) < Min(near, first.length() / 3)) first.low = low;
  if (std::abs(last.high - high) < Min(near, last.length() / 3)) last.high = high;
}

}  // namespace

std::vector<Crease> FindCreases(const std::vector<Surface>& surfaces, const std::vector<Pair>& pairs) {
  std::vector<Crease> creases(pairs.size());
  ForEachOnHost(pairs.size(), pairs.size() > 256,
                [&](Index p) { creases[p] = FindCrease(surfaces[pairs[p].a], surfaces[pairs[p].b]); });
  return creases;
}

void SnapToCreases(const std::vector<Pair>& pairs, std::vector<Crease>& creases, std::vector<Surface>& surfaces) {
  std::vector<std::vector<Target>> targets(surfaces.size());
  for (Index p = 0; p < pairs.size(); ++p) {
    const Crease& crease = creases[p];
    for (int end = 0; end < 2 && !crease.intervals.empty(); ++end) {
      const Index s = end == 0 ? pairs[p].a : pairs[p].b;
      Line line = LineIn(surfaces[s], crease);
      Interval range{crease.intervals.front().low, crease.intervals.back().high};
      const double leftward = Cross(line.direction, surfaces[s].FlatDirection(crease.into[end]));
      if (leftward == 0) continue;
      if (leftward < 0) line.direction = line.direction * -1, range = {-range.high, -range.low};
      Target& target = targets[s].emplace_back(Target{line, {}, range, crease.blur[end], p});
      for (const double along : {range.low, range.high}) target.box.Add(line.At(along));
    }
  }
  ForEachOnHost(surfaces.size(), pairs.size() > 256, [&](Index s) {
    for (Ring& ring : surfaces[s].rings) Snap(targets[s], ring);
  });
  for (Index p = 0; p < pairs.size(); ++p) FitEnds(surfaces[pairs[p].b], creases[p]);
}

}  // namespace facet::navigation
