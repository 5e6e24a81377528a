#include "core/region_graph/edges.h"

#include <algorithm>
#include <optional>

#include "core/device/parallel.h"
#include "core/region_graph/kinds.h"
#include "kernels/math/scalar_math.h"

namespace facet {
namespace {

constexpr double kMinStepLength = 0.15;
constexpr double kHiddenTread = 0.22;  // Seen from above, a nosing hides this much of the tread below it.
constexpr double kFlushDegrees = 5;

struct Slab {
  Vec3d direction;  // Heights are measured along this.
  Interval heights;
  double gap = 0;
};

// The parts of an outline that are within a slab over another surface, and have that surface just outside them.
template <class Usable>
std::vector<Rim> RimsBeside(const OutlinedPlane& surface, const OutlinedPlane& other, const Slab& slab, Usable usable) {
  thread_local Reach reach;
  std::vector<Rim> rims;
  for (const Ring& ring : surface.rings) {
    for (std::size_t i = 0; i < ring.sides.size(); ++i) {
      const Vec3d start = surface.Raised(ring.sides[i].start), end = surface.Raised(ring.End(i));
      const double first = other.Above(start, slab.direction), last = other.Above(end, slab.direction);
      if (Max(first, last) < slab.heights.low || Min(first, last) > slab.heights.high || !usable(ring.sides[i]))
        continue;
      const auto clipped = [&](Vec3d point, double height) {
        const double within = Clamp(height, slab.heights.low, slab.heights.high);
        return within == height ? point : start + (end - start) * ((within - first) / (last - first));
      };
      const auto foot = [&](Vec3d p) { return other.Flat(p - slab.direction * other.Above(p, slab.direction)); };
      const Vec3d from = clipped(start, first), to = clipped(end, last);
      const Vec3d outward = -surface.RaisedDirection(Direction(ring.End(i) - ring.sides[i].start).Left());
      const Vec2d run = foot(to) - foot(from);
      const double length = Norm(run);
      other.FindReach({foot(from + outward * (slab.gap / 2)), Direction(run)}, {0, length}, slab.gap / 2, reach);
      for (const auto [low, high] : reach.intervals) {
        rims.push_back({from + (to - from) * (low / length), from + (to - from) * (high / length), outward});
      }
    }
  }
  return rims;
}

double Length(const std::vector<Rim>& rims) {
  double length = 0;
  for (const Rim& rim : rims) length += rim.length();
  return length;
}

double MeanHeight(const std::vector<Rim>& rims, const OutlinedPlane& over, Vec3d up) {
  double sum = 0;
  for (const Rim& rim : rims) sum += rim.length() * over.Above(rim.middle(), up);
  return sum / Length(rims);
}

// Works in metres.
class EdgeMaker {
 public:
  EdgeMaker(const std::vector<OutlinedPlane>& surfaces, const std::vector<Pair>& pairs,
            const std::vector<Crease>& creases, const Space& space, const std::vector<Region>& regions)
      : surfaces_(surfaces), pairs_(pairs), creases_(creases), space_(space), regions_(regions) {}

  std::optional<Edge> Make(Index p, std::optional<Step>& step) const {
    const auto [a, b, neighbouring] = pairs_[p];
    const Crease& crease = creases_[p];
    const bool grounds = IsGround(regions_[a].kind) && IsGround(regions_[b].kind);
    Edge edge{.a = a + 1, .b = b + 1, .angle = DegreesBetween(surfaces_[a].normal, surfaces_[b].normal)};
    std::vector<Rim> rims;
    if (grounds) step = FindStep(a, b);
    // Treads that are a little askew have a crease where one would run into the other.
    if (step && !crease.intervals.empty() && Length(step->rims) < Length(crease.intervals) * 8 &&
        edge.angle > kFlushDegrees) {
      step.reset();
    }
    if (step) {
      rims = step->rims;
      edge.shape = EdgeShape::kStep;
      edge.step_height = step->height;
    } else if (!crease.intervals.empty()) {
      for (const auto [low, high] : crease.intervals) {
        rims.push_back({crease.point + crease.direction * low, crease.point + crease.direction * high});
      }
      edge.shape = IsConcave(p) ? EdgeShape::kConcave : EdgeShape::kConvex;
    } else if (neighbouring) {
      rims = SideBySide(surfaces_[a], surfaces_[b]);
      if (rims.empty() && surfaces_[a].planar && surfaces_[b].planar) return {};
      edge.shape = ShapeByCentroids(surfaces_[a], surfaces_[b]);
    } else {
      return {};
    }
    if (!step && edge.angle < kFlushDegrees) edge.shape = EdgeShape::kFlush;
    if (!step && !rims.empty()) edge.step_height = HeightAcross(a, b, rims);
    edge.step_height /= space_.metres;
    if (grounds) edge.step_height = Max(edge.step_height, Max(regions_[a].step_height, regions_[b].step_height));
    edge.length = Length(rims) / space_.metres;
    edge.boundary.reserve(2 * rims.size());
    for (const Rim& rim : rims) edge.boundary.insert(edge.boundary.end(), {space_.Out(rim.from), space_.Out(rim.to)});
    return edge;
  }

 private:
  bool IsConcave(Index p) const {
    return Dot(creases_[p].into[0], surfaces_[pairs_[p].b].normal) +
               Dot(creases_[p].into[1], surfaces_[pairs_[p].a].normal) >=
           0;
  }

  static EdgeShape ShapeByCentroids(const OutlinedPlane& a, const OutlinedPlane& b) {
    return Dot(b.centroid - a.centroid, a.normal - b.normal) >= 0 ? EdgeShape::kConcave : EdgeShape::kConvex;
  }

  std::optional<Step> FindStep(Index a, Index b) const {
    const Slab slab{space_.up, {kMinStep, kMaxStep}, kHiddenTread};
    const auto unwalled = [&](const Side& side) { return side.crease == kNone || !IsConcave(side.crease); };
    Step step{a, b, 0, RimsBeside(surfaces_[b], surfaces_[a], slab, unwalled)};
    Step reverse{b, a, 0, RimsBeside(surfaces_[a], surfaces_[b], slab, unwalled)};
    if (Length(reverse.rims) > Length(step.rims)) step = std::move(reverse);
    if (Length(step.rims) < kMinStepLength) return {};
    step.height = MeanHeight(step.rims, surfaces_[step.lower], space_.up);
    return step;
  }

  // For neighbours with no sharp crease: coplanar ones, a rounded corner, or a curved surface.
  static std::vector<Rim> SideBySide(const OutlinedPlane& a, const OutlinedPlane& b) {
    if (a.rings.empty() || b.rings.empty()) return {};
    const double cell = b.rings[0].sides[0].cell, near = cell + 2 * (a.rms + b.rms);
    std::vector<Rim> rims =
        RimsBeside(b, a, {a.normal, {-near, near}, 2 * near}, [](const Side& side) { return side.crease == kNone; });
    if (a.planar && b.planar && Length(rims) < 2 * near) rims.clear();
    return rims;
  }

  double HeightAcross(Index a, Index b, const std::vector<Rim>& rims) const {
    if (!IsGround(regions_[a].kind)) std::swap(a, b);
    if (!IsGround(regions_[a].kind)) return 0;
    const OutlinedPlane &ground = surfaces_[a], &other = surfaces_[b];
    if (IsGround(regions_[b].kind))
      return std::abs(MeanHeight(rims, ground, space_.up) - MeanHeight(rims, other, space_.up));

    // The run of the other surface straight up or down from the middle of the boundary.
    const Vec3d middle = std::ranges::max(rims, {}, &Rim::length).middle();
    const Line slope{other.Flat(middle), Direction(other.FlatDirection(space_.up))};
    thread_local Reach reach;
    other.FindReach(slope, {-1e12, 1e12}, 0, reach);
    if (reach.intervals.empty()) return 0;
    const Interval run = std::ranges::min(reach.intervals, {}, [](Interval i) { return Max(i.low, -i.high); });
    return Max(run.high, -run.low) * Dot(other.RaisedDirection(slope.direction), space_.up);
  }

  const std::vector<OutlinedPlane>& surfaces_;
  const std::vector<Pair>& pairs_;
  const std::vector<Crease>& creases_;
  const Space& space_;
  const std::vector<Region>& regions_;
};

}  // namespace

double DegreesBetween(Vec3d a, Vec3d b) {
  const double cosine = Dot(a, b), acute = DegreesBetweenLines(static_cast<float>(cosine));
  return cosine >= 0 ? acute : 180 - acute;
}

EdgesAndSteps FindEdges(const std::vector<OutlinedPlane>& surfaces, const std::vector<Pair>& pairs,
                        const std::vector<Crease>& creases, const Space& space, const std::vector<Region>& regions) {
  const EdgeMaker maker(surfaces, pairs, creases, space, regions);
  std::vector<std::optional<Edge>> edges(pairs.size());
  std::vector<std::optional<Step>> found(pairs.size());
  ForEachOnHost(pairs.size(), pairs.size() > 256, [&](Index p) { edges[p] = maker.Make(p, found[p]); });
  EdgesAndSteps all;
  for (Index p = 0; p < pairs.size(); ++p) {
    if (edges[p]) all.edges.push_back(*std::move(edges[p]));
    if (found[p]) all.steps.push_back(*std::move(found[p]));
  }
  return all;
}

}  // namespace facet
