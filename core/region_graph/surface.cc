#include "core/region_graph/surface.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"

namespace facet {
namespace {

constexpr double kCornerCells = 2;  // How far a corner may be from where the points turned.

void Merge(Intervals& intervals) {
  std::ranges::sort(intervals, {}, &Interval::low);
  std::size_t count = 0;
  for (const Interval& interval : intervals) {
    if (count > 0 && interval.low <= intervals[count - 1].high + 1e-9) {
      intervals[count - 1].high = Max(intervals[count - 1].high, interval.high);
    } else {
      intervals[count++] = interval;
    }
  }
  intervals.resize(count);
}

}  // namespace

Ring JoinStretches(std::span<const Stretch> stretches, Index shell) {
  Ring ring{.shell = shell};
  ring.sides.reserve(stretches.size() + 2);
  const auto add = [&](Vec2d start, const Side& like, Index crease) {
    ring.sides.push_back({start, like.cell, crease});
    ring.box.Add(start);
  };
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const auto& [before, side_before] = stretches[(i > 0 ? i : stretches.size()) - 1];
    const auto& [line, side] = stretches[i];
    if (side.crease != kNone && side.crease == side_before.crease) continue;
    const double sine = Cross(before.direction, line.direction), cell = Max(side.cell, side_before.cell);
    const double meeting = std::abs(sine) > 1e-3 ? -before.Leftward(line.point) / sine : kHuge;
    const Vec2d from = before.At(before.Along(side.start)), to = line.At(line.Along(side.start));
    // Two creases are sure to meet, even at the sharp tip of a ramp's side.
    const bool creases = side.crease != kNone && side_before.crease != kNone && std::abs(sine) > 0.1;
    const double cells = creases ? kCornerCells / std::abs(sine) : std::abs(sine) > 0.5 ? kCornerCells : 0.5;
    if (std::abs(meeting - line.Along(side.start)) < cells * cell) {
      add(line.At(meeting), side, side.crease);
    } else if (Norm(to - from) < 0.5 * Min(side.cell, side_before.cell) && Dot(before.direction, line.direction) > 0) {
      add(side.crease != kNone ? to : side_before.crease != kNone ? from : (from + to) * 0.5, side, side.crease);
    } else {
      add(from, side, kNone);
      add(to, side, side.crease);
    }
  }
  if (ring.sides.size() < 3) ring.sides.clear();
  return ring;
}

Intervals Intersection(const Intervals& a, const Intervals& b) {
  Intervals both;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size(); a[i].high < b[j].high ? ++i : ++j) {
    const Interval shared{Max(a[i].low, b[j].low), Min(a[i].high, b[j].high)};
    if (shared.length() > 0) both.push_back(shared);
  }
  return both;
}

double Length(const Intervals& intervals) {
  double length = 0;
  for (const Interval& interval : intervals) length += interval.length();
  return length;
}

double OutlinedPlane::Area() const {
  double twice = 0;
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.sides.size(); ++i) {
      twice += Cross(ring.sides[i].start - ring.box.low, ring.End(i) - ring.box.low);
    }
  }
  return twice / 2;
}

bool OutlinedPlane::Covers(Vec2d p) const {
  bool inside = false;
  for (const Ring& ring : rings) {
    if (!ring.box.Overlaps({p, p}, 0)) continue;
    for (std::size_t i = 0; i < ring.sides.size(); ++i) {
      const Vec2d a = ring.sides[i].start - p, b = ring.End(i) - p;
      inside ^= (a.y > 0) != (b.y > 0) && (Cross(a, b) > 0) == (b.y > 0);
    }
  }
  return inside;
}

Interval OutlinedPlane::Extent(Vec3d direction) const {
  const Vec2d flat = FlatDirection(direction);
  Interval extent{kHuge, -kHuge};
  for (const Ring& ring : rings) {
    for (const Side& side : ring.sides) {
      extent = {Min(extent.low, Dot(side.start, flat)), Max(extent.high, Dot(side.start, flat))};
    }
  }
  return {extent.low + Dot(origin, direction), extent.high + Dot(origin, direction)};
}

void OutlinedPlane::FindReach(const Line& line, Interval range, double near, Reach& reach) const {
  reach.intervals.clear();
  reach.rim = reach.lean = 0;
  const auto add = [&](double a, double b) {
    const Interval clipped{Max(Min(a, b), range.low), Min(Max(a, b), range.high)};
    if (clipped.length() > 0) reach.intervals.push_back(clipped);
    return Max(clipped.length(), 0.);
  };
  Box2<double> box;
  box.Add(line.At(range.low));
  box.Add(line.At(range.high));
  absl::InlinedVector<double, 16> crossings;
  for (const Ring& ring : rings) {
    if (!ring.box.Overlaps(box, near)) continue;
    Vec2d from = ring.sides.back().start;
    double from_left = line.Leftward(from);
    for (const Side& side : ring.sides) {
      const double left = line.Leftward(side.start);
      if (Min(left, from_left) <= near && Max(left, from_left) >= -near) {
        const double start = line.Along(from), end = line.Along(side.start);
        const auto along = [&](double offset) {
          return start + (end - start) * (offset - from_left) / (left - from_left);
        };
        if ((left > 0) != (from_left > 0)) crossings.push_back(along(0));
        const double length = add(std::abs(from_left) <= near ? start : along(Clamp(from_left, -near, near)),
                                  std::abs(left) <= near ? end : along(Clamp(left, -near, near)));
        reach.rim += length;
        reach.lean += end > start ? length : -length;
      }
      from = side.start, from_left = left;
    }
  }
  std::ranges::sort(crossings);
  for (std::size_t i = 1; i < crossings.size(); i += 2) add(crossings[i - 1], crossings[i]);
  Merge(reach.intervals);
}

}  // namespace facet
