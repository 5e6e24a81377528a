#include "core/refine/surfaces.h"

#include <algorithm>
#include <optional>

#include "core/refine/border.h"
#include "core/refine/planarity.h"

namespace facet {
namespace {

constexpr float kMaxWarpDegrees = 15.f;
constexpr float kMaxSureWarpDegrees = 11.f;  // For a side with enough points that its tilt is no accident.
constexpr float kSurePoints = 2000.f;
constexpr float kMaxWarpOverWidth = 0.15f;
constexpr float kWarpRoom = 2.5f;
constexpr float kStepVeto = 1.5f;  // Over the sum of the two surfaces' own thicknesses.
constexpr float kUnwarped = 1.5f;  // Thickness over noise.
constexpr float kMaxWarpOverBeta = 0.25f;
constexpr float kOneBodyShare = 0.3f;

// Whether one side of a joint surface keeps to its plane, using `share` of the warp allowed.
bool KeepsTo(const Surface& side, const Surface& joint, bool trim, double share) {
  const double off = side.part.moments.MeanSquareDistance(joint.fit);
  const double most_bend = side.points() < kSurePoints ? kMaxWarpDegrees : kMaxSureWarpDegrees;
  const bool minor = side.points() * 20 < joint.points() && off < 9 * joint.fit.variance.smallest;
  return (minor || trim || Bend(side, joint) <= share * most_bend) &&
         off - side.fit.variance.smallest <=
             Square(share * Max(kMaxWarpOverWidth * joint.Width(), kWarpRoom * side.warp));
}

std::optional<Surface> Joined(const Surface& large, Surface small, const Border& border, double share) {
  // Whatever the facets along the seam say, such as a riser that has become one tread's trim.
  const auto own = [](const Surface& s) { return Max(std::sqrt(s.fit.variance.smallest), s.Thickness()); };
  if (small.points() * 20 > large.points() && StepAt(large, small, border.seam) > kStepVeto * (own(large) + own(small)))
    return std::nullopt;
  const bool trim = border.IsMostly(border.trim);
  if (trim) small.slopes = 0, small.normals = Symmetric3<double>::Outer(large.fit.normal) * small.points();
  const Surface joint = large + small;
  return KeepsTo(large, joint, false, share) && KeepsTo(small, joint, trim, share) ? std::optional(joint)
                                                                                   : std::nullopt;
}

// Larger surfaces show curves that their facets were too small to.
void JudgeAnew(const std::vector<Surface>& surfaces, BorderList& borders) {
  for (auto& [a, b, border] : borders) {
    if (border.RunsOn()) continue;
    if (const Border anew = JudgeBorder(surfaces[a], surfaces[b], border.seam); anew.RunsOn()) border = anew;
  }
}

// The flattest joins first.
void JoinWarped(std::vector<Surface>& surfaces, BorderList& borders, Forest& forest) {
  std::vector<std::pair<double, Index>> order;
  for (const double share : {0.2, 0.4, 0.7, 1., 1.}) {
    order.clear();
    for (Index i = 0; i < borders.size(); ++i) {
      if (borders[i].sum.RunsOn()) order.emplace_back(Bend(surfaces[borders[i].a], surfaces[borders[i].b]), i);
    }
    std::ranges::sort(order);
    bool changed = false;
    for (const auto& [bend, i] : order) {
      Index large = forest.Find(borders[i].a), small = forest.Find(borders[i].b);
      if (large == small) continue;
      if (surfaces[large].points() < surfaces[small].points()) std::swap(large, small);
      if (const std::optional<Surface> joint = Joined(surfaces[large], surfaces[small], borders[i].sum, share)) {
        forest.Attach(small, large);
        surfaces[large] = *joint;
        changed = true;
      }
    }
    if (!changed) continue;
    PoolContacts(forest, borders);
    JudgeAnew(surfaces, borders);
  }
}

// How far beyond the noise the cloud's planes stray: the median over their points. It is 0 for a sensor with no
// systematic error.
double TypicalWarp(const std::vector<Surface>& surfaces, Forest& forest) {
  std::vector<std::pair<double, double>> warps;
  double points = 0;
  for (Index f = 0; f < surfaces.size(); ++f) {
    const Surface& surface = surfaces[f];
    if (forest.Find(f) != f || surface.Stoutness() > kStout) continue;
    warps.emplace_back(surface.fit.variance.smallest - Square(kUnwarped) * surface.part.NoiseVariance(),
                       surface.points());
    points += surface.points();
  }
  std::ranges::sort(warps);
  for (double passed = 0; const auto& [variance, count] : warps) {
    if ((passed += count) * 2 >= points) return std::sqrt(Max(variance, 0.));
  }
  return 0;
}

}  // namespace

Surfaces JoinSmoothly(const std::vector<Part>& facets, const std::vector<QuadricSums>& quadrics,
                      const std::vector<Contact<Seam>>& seams) {
  std::vector<Surface> surfaces;
  double all_points = 0;
  for (std::size_t f = 0; f < facets.size(); ++f) {
    const PlaneFit fit = facets[f].moments.Fit();
    const double points = facets[f].points();
    surfaces.push_back({facets[f], fit, points * fit.variance.smallest,
                        points * MeanSquareSlope(quadrics[f], fit.variance),
                        Symmetric3<double>::Outer(fit.normal) * points});
    all_points += points;
  }
  BorderList borders;
  for (const auto& [a, b, seam] : seams) {
    if (b == facets.size()) {
      surfaces[a].loose = seam.points;
    } else {
      borders.push_back({a, b, JudgeBorder(surfaces[a], surfaces[b], seam)});
    }
  }

  Forest forest(facets.size());
  JoinWarped(surfaces, borders, forest);
  if (const double warp = TypicalWarp(surfaces, forest); warp > 0) {
    for (Surface& surface : surfaces) surface.warp = Min(warp, kMaxWarpOverBeta * surface.Beta());
    JudgeAnew(surfaces, borders);
    JoinWarped(surfaces, borders, forest);
  }

  const std::vector<bool> planar = FindPlanar(surfaces, borders, all_points);
  for (const auto& [a, b, border] : borders) {
    const bool mingled = border.seam.points > kOneBodyShare * Min(surfaces[a].points(), surfaces[b].points());
    if (!planar[a] && !planar[b] && (border.smooth > 0 || mingled)) forest.Attach(forest.Find(b), forest.Find(a));
  }

  Surfaces result;
  Index count = 0;
  result.numbers = forest.Number([&](Index root) { return surfaces[root].points() > 0; }, count);
  result.planar.resize(count);
  for (Index f = 0; f < facets.size(); ++f) {
    if (result.numbers[f] != kNone) result.planar[result.numbers[f]] = planar[forest.Find(f)];
  }
  return result;
}

}  // namespace facet
