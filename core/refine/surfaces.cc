#include "core/refine/surfaces.h"

#include <algorithm>

#include "core/refine/quadric.h"
#include "kernels/scalar_math.h"

namespace facet {
namespace {

// Angles are in degrees.
constexpr float kFreeBend = 3.f;
constexpr float kBendOverTurn = 0.75f;
constexpr float kMaxSmoothBend = 50.f;
constexpr float kMaxStep = 1.5f;  // Over the sum of the two thicknesses.
constexpr float kMaxWarp = 12.f;
constexpr float kMaxWarpOverWidth = 0.15f;
constexpr float kMaxTrimBend = 30.f;
constexpr float kTrimOverBeta = 0.4f;
constexpr float kTrimWidth = 0.6f;
constexpr float kPeerSize = 0.15f;
constexpr float kStepOverSag = 0.1f;
constexpr float kTrimSize = 0.4f;
constexpr float kIslandDistance = 3.f;  // Over the thickness.
constexpr float kSmoothShare = 0.4f;    // Of a border.
constexpr float kGentleTurn = 12.f;
constexpr float kPlainTurn = 25.f;
constexpr float kStout = 0.06f;
constexpr float kClutterShare = 0.2f;  // Of a surface's points.
constexpr float kJoinShare = 0.3f;

struct Surface {
  Part part;
  PlaneFit fit;
  double slopes = 0;           // Summed over the points: the squared slopes within their facets,
  Symmetric3<double> normals;  // and the outer products of their facets' normals.
  double loose = 0;            // Its border with samples in no facet.

  Surface operator+(const Surface& other) const {
    const Part joint = Part(part) += other.part;
    return {joint, joint.moments.Fit(), slopes + other.slopes, normals + other.normals, loose + other.loose};
  }
  double points() const { return part.points(); }
  // How far the normal would turn across an even curve with the same spread of slopes.
  double Turn() const {
    const double spread = Max(slopes + normals.Trace() - normals.Along(fit.normal), 0.) / Max(points(), 1.);
    // Bumps tilt a surface back and forth without the sag that a curve would have.
    return std::sqrt(Min(12 * spread, 60 * fit.variance.smallest / Max(fit.variance.middle, 1e-60))) * 180 / kPi;
  }
  // Thickness over length. A riser is narrow and may be noisy, but it is long; a lump of foliage is not.
  double Stoutness() const { return std::sqrt(fit.variance.smallest / Max(fit.variance.largest, 1e-60)); }
  double Thickness() const { return std::sqrt(Max(fit.variance.smallest, part.NoiseVariance())); }
};

struct Border {
  Seam seam;
  double smooth = 0, trim = 0;  // Parts of the seam's points.

  void operator+=(const Border& other) { seam += other.seam, smooth += other.smooth, trim += other.trim; }
  bool IsSmooth() const { return smooth + trim > kSmoothShare * seam.points; }
};

double Bend(const PlaneFit& a, const PlaneFit& b) {
  return DegreesBetweenLines(static_cast<float>(Dot(a.normal, b.normal)));
}

bool HasNoStep(const Surface& a, const Surface& b, const Seam& seam) {
  const Vec3d middle = seam.middles * (1 / seam.points);
  const double step = Dot(middle - a.fit.centroid, a.fit.normal) -
                      Dot(middle - b.fit.centroid, b.fit.normal) * std::copysign(1., Dot(a.fit.normal, b.fit.normal));
  // The planes may meet anywhere along the links.
  const double by_bend = Bend(a.fit, b.fit) * kPi / 180 * seam.lengths / seam.points / 2;
  return std::abs(step) <= kMaxStep * (a.Thickness() + b.Thickness()) + by_bend + kStepOverSag * (a.Turn() * std::sqrt(a.fit.variance.middle) + b.Turn() * std::sqrt(b.fit.variance.middle)) * kPi / 180;
}

// A bump within a large facet's thickness, or a rounded edge that leaves its plane by less than the point spacing.
bool IsTrim(const Surface& small, const Surface& large, const Seam& seam) {
  if (small.points() > kTrimSize * large.points() || seam.close < 0.1 * small.points()) return false;
  const double off = std::sqrt(small.part.moments.MeanSquareDistance(large.fit));
  if (small.points() * 20 < large.points() && off < kIslandDistance * large.Thickness()) return true;
  const double beta = large.part.beta / large.points();
  return off < kTrimOverBeta * beta && small.fit.variance.middle < Square(kTrimWidth * beta) && Bend(small.fit, large.fit) < kMaxTrimBend &&
         HasNoStep(small, large, seam);
}

Border Judge(const Surface& a, const Surface& b, const Seam& seam) {
  if (IsTrim(a, b, seam) || IsTrim(b, a, seam)) return {.seam = seam, .trim = seam.points};
  const double curve_explains = Min<double>(kFreeBend + kBendOverTurn * (a.Turn() + b.Turn()), kMaxSmoothBend);
  const bool smooth = Bend(a.fit, b.fit) <= curve_explains && MayContinue(a.part, b.part, seam) && HasNoStep(a, b, seam);
  return {.seam = seam, .smooth = smooth ? seam.points : 0};
}

// Whether one side of a joint surface keeps to its plane, using `share` of the warp allowed.
bool KeepsTo(const Surface& side, const Surface& joint, const Border& border, double share) {
  const double off = side.part.moments.MeanSquareDistance(joint.fit);
  const bool minor = side.points() * 20 < joint.points() && off < Square(kIslandDistance) * joint.fit.variance.smallest;
  const bool trim = side.points() * 2 < joint.points() && border.trim > kSmoothShare * border.seam.points;
  return (minor || trim || Bend(side.fit, joint.fit) <= share * kMaxWarp) &&
         off - side.fit.variance.smallest <= Square(share * kMaxWarpOverWidth) * joint.fit.variance.middle;
}

void JoinWarped(std::vector<Surface>& surfaces, std::vector<Contact<Border>>& borders, Forest& forest) {
  std::vector<std::pair<double, Index>> order;
  for (const double share : {0.2, 0.4, 0.7, 1., 1.}) {
    order.clear();
    for (Index i = 0; const auto& [a, b, border] : borders) {
      if (border.IsSmooth()) order.emplace_back(Bend(surfaces[a].fit, surfaces[b].fit), i);
      ++i;
    }
    std::ranges::sort(order);
    for (const auto& [bend, i] : order) {
      const Index a = forest.Find(borders[i].a), b = forest.Find(borders[i].b);
      if (a == b) continue;
      const Surface joint = surfaces[a] + surfaces[b];
      if (KeepsTo(surfaces[a], joint, borders[i].sum, share) && KeepsTo(surfaces[b], joint, borders[i].sum, share)) {
        forest.Attach(b, a);
        surfaces[a] = joint;
      }
    }
    if (order.empty()) continue;
    PoolContacts(forest, borders);
    // Larger surfaces show curves that their facets were too small to.
    for (auto& [a, b, border] : borders) {
      if (!border.IsSmooth()) {
        const Border anew = Judge(surfaces[a], surfaces[b], border.seam);
        if (anew.IsSmooth()) border = anew;
      }
    }
  }
}

// A surface is no plane if it plainly curves, if it curves gently into its neighbours, or if it is a doubtful piece among
// others, as in foliage.
std::vector<bool> FindPlanar(const std::vector<Surface>& surfaces, const std::vector<Contact<Border>>& borders) {
  std::vector<Border> outlines(surfaces.size());
  for (const auto& [a, b, border] : borders) {
    // Bumps on a wall run smoothly into it, but do not make it curved.
    if (surfaces[b].points() > kPeerSize * surfaces[a].points()) outlines[a] += border;
    if (surfaces[a].points() > kPeerSize * surfaces[b].points()) outlines[b] += border;
  }
  const auto curved = [&](Index f) {
    const double turn = surfaces[f].Turn();
    return turn > (surfaces[f].Stoutness() > 0.6 * kStout ? 1 : 2) * kPlainTurn ||
           (turn > kGentleTurn && outlines[f].IsSmooth());
  };
  const auto doubtful = [&](Index f) { return curved(f) || surfaces[f].Stoutness() > kStout; };
  std::vector<double> clutter(surfaces.size());
  for (const auto& [a, b, border] : borders) {
    if (doubtful(a)) clutter[b] += border.seam.points;
    if (doubtful(b)) clutter[a] += border.seam.points;
  }
  std::vector<bool> planar(surfaces.size());
  for (Index f = 0; f < surfaces.size(); ++f) {
    const bool in_clutter = clutter[f] + surfaces[f].loose > kClutterShare * surfaces[f].points();
    planar[f] = !curved(f) && surfaces[f].Stoutness() < 3 * kStout && !(in_clutter && (doubtful(f) || outlines[f].IsSmooth()));
  }
  return planar;
}

}  // namespace

Surfaces JoinSmoothly(const std::vector<Part>& facets, const std::vector<QuadricSums>& quadrics,
                      const std::vector<Contact<Seam>>& seams) {
  std::vector<Surface> surfaces;
  for (std::size_t f = 0; f < facets.size(); ++f) {
    const PlaneFit fit = facets[f].moments.Fit();
    surfaces.push_back({facets[f], fit, facets[f].points() * MeanSquareSlope(quadrics[f], fit.variance),
                        Symmetric3<double>::Outer(fit.normal) * facets[f].points()});
  }
  std::vector<Contact<Border>> borders;
  for (const auto& [a, b, seam] : seams) {
    if (b == facets.size()) {
      surfaces[a].loose = seam.points;
    } else {
      borders.push_back({a, b, Judge(surfaces[a], surfaces[b], seam)});
    }
  }

  Forest forest(facets.size());
  JoinWarped(surfaces, borders, forest);
  const std::vector<bool> planar = FindPlanar(surfaces, borders);
  for (const auto& [a, b, border] : borders) {
    const bool one_body = border.smooth > 0 || border.seam.points > kJoinShare * Min(surfaces[a].points(), surfaces[b].points());
    if (!planar[a] && !planar[b] && one_body) forest.Attach(forest.Find(b), forest.Find(a));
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
