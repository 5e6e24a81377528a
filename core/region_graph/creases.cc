#include "core/region_graph/creases.h"

#include "core/device/parallel.h"

namespace facet {
namespace {

constexpr double kMinSine = 0.07;  // Of the angle between planes: at 4 degrees their line is too uncertain.
constexpr double kBlurOverRms = 2;
// In cells.
constexpr double kReach = 0.75;
constexpr double kMinLength = 0.7;

Vec3d Into(const OutlinedPlane& surface, const Line& line, const Reach& reach, double length) {
  if (reach.rim < 0.3 * length) return {};
  const double lean =
      std::abs(reach.lean) > 0.3 * reach.rim ? reach.lean : line.Leftward(surface.Flat(surface.centroid));
  return surface.RaisedDirection(line.direction.Left()) * (lean > 0 ? 1 : -1);
}

Crease FindCrease(const OutlinedPlane& a, const OutlinedPlane& b) {
  const Vec3d across = Cross(a.normal, b.normal);
  const double sine = Norm(across);
  if (!a.planar || !b.planar || a.rings.empty() || b.rings.empty() || sine < kMinSine) return {};
  Crease crease{.direction = across * (1 / sine)};
  const Vec3d towards_a = Cross(crease.direction, b.normal);
  crease.point = b.centroid - towards_a * a.Above(b.centroid, towards_a);
  crease.blur = {kBlurOverRms * b.rms / sine, kBlurOverRms * a.rms / sine};

  const Line in_a = crease.In(a), in_b = crease.In(b);
  const auto near = [&](const OutlinedPlane& surface, const Line& line, double along, double blur) {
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

}  // namespace

std::vector<Crease> FindCreases(const std::vector<OutlinedPlane>& surfaces, const std::vector<Pair>& pairs) {
  std::vector<Crease> creases(pairs.size());
  ForEachOnHost(pairs.size(), pairs.size() > 256,
                [&](Index p) { creases[p] = FindCrease(surfaces[pairs[p].a], surfaces[pairs[p].b]); });
  return creases;
}

}  // namespace facet
