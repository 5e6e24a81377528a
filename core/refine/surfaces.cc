#include "core/refine/surfaces.h"

#include <algorithm>

#include "kernels/scalar_math.h"

namespace facet {
namespace {

constexpr float kFreeBend = 3.f;  // Degrees.
constexpr float kBendOverTurn = 1.5f;
constexpr float kMaxBend = 50.f;
constexpr float kMaxStep = 3.f;   // In thicknesses.
constexpr float kMaxWarp = 12.f;  // Degrees.
constexpr float kMaxWarpThinness = 0.15f;
constexpr float kCurvedTurn = 12.f;
constexpr float kSurelyCurvedTurn = 25.f;
constexpr float kSmoothShare = 0.4f;
constexpr float kRidge = 0.02f;
constexpr float kDoubtful = 0.06f;
constexpr float kClutterShare = 0.2f;
constexpr float kIsland = 3.f;
constexpr float kChance = 12.f;

// The mean squared slope of a facet's quadric about its plane, less what chance would give.
double CurvedSlopes(const QuadricSums& sums, const Spectrum<double>& variance) {
  constexpr int kTerms = QuadricSums::kTerms;
  double m[kTerms + 1][kTerms + 1];
  for (int i = 0; i <= kTerms; ++i) std::copy_n(sums.products[i], kTerms + 1, m[i]);
  const double count = m[0][0];
  if (count <= kTerms) return 0;
  double about_plane = 0;
  for (int k = 0; k < kTerms; ++k) {
    if (k == 3) about_plane = m[kTerms][kTerms];
    m[k][k] +=
        kRidge * count;  // A term that the points leave open, as two scan lines leave the bend between them, is 0.
    for (int i = k + 1; i <= kTerms; ++i) {
      for (int j = k + 1; j <= kTerms; ++j) m[i][j] -= m[i][k] * m[k][j] / m[k][k];
    }
  }
  const double explained = about_plane - m[kTerms][kTerms];
  const double beyond_chance = explained - kChance * m[kTerms][kTerms] / (count - kTerms);
  if (beyond_chance <= 0) return 0;
  const double vv = m[5][6] / m[5][5];
  const double uv = (m[4][6] - m[4][5] * vv) / m[4][4];
  const double uu = (m[3][6] - m[3][4] * uv - m[3][5] * vv) / m[3][3];
  return beyond_chance / explained * variance.smallest *
         ((4 * uu * uu + uv * uv) / variance.largest + (4 * vv * vv + uv * uv) / Max(variance.middle, 1e-60));
}

struct Surface {
  Part part;
  PlaneFit fit;
  double slopes;               // Summed over the points: the squared slopes within their facets,
  Symmetric3<double> normals;  // and the outer products of their facets' normals.

  // How many degrees the normal would turn across an even curve with the same spread of slopes.
  double Turn() const {
    return std::sqrt(12 * Max(slopes + normals.Trace() - normals.Along(fit.normal), 0.) / Max(part.points(), 1.)) *
           180 / kPi;
  }
  double Stoutness() const { return std::sqrt(fit.variance.smallest / Max(fit.variance.largest, 1e-60)); }
  double Thickness() const { return std::sqrt(Max(fit.variance.smallest, part.NoiseVariance())); }
};

double Bend(const PlaneFit& a, const PlaneFit& b) {
  return DegreesBetweenLines(static_cast<float>(Dot(a.normal, b.normal)));
}

bool IsIsland(const Surface& small, const Surface& large, const Seam& seam) {
  return small.part.points() * 20 < large.part.points() && seam.close > 0.2 * small.part.points() &&
         small.part.moments.MeanSquareDistance(large.fit) < Square(kIsland * large.Thickness());
}

bool IsSmooth(const Surface& a, const Surface& b, const Seam& seam) {
  if (IsIsland(a, b, seam) || IsIsland(b, a, seam)) return true;
  const double bend = Bend(a.fit, b.fit);
  if (bend > Min<double>(kFreeBend + kBendOverTurn * (a.Turn() + b.Turn()) / 2, kMaxBend)) return false;
  if (!MayContinue(a.part, b.part, seam)) return false;
  const Vec3d middle = seam.middles * (1 / seam.points);
  const double step = Dot(middle - a.fit.centroid, a.fit.normal) -
                      Dot(middle - b.fit.centroid, b.fit.normal) * std::copysign(1., Dot(a.fit.normal, b.fit.normal));
  const double thickness = a.Thickness() + b.Thickness();
  return std::abs(step) <= kMaxStep * thickness / 2 + bend * kPi / 180 * seam.lengths / seam.points / 2;
}

struct Border {
  double all = 0, smooth = 0;

  void operator+=(const Border& other) { all += other.all, smooth += other.smooth; }
};

}  // namespace

Surfaces JoinSmoothly(std::vector<Part> facets, const std::vector<QuadricSums>& quadrics,
                      const std::vector<Contact<Seam>>& seams) {
  std::vector<Surface> surfaces;
  for (std::size_t f = 0; f < facets.size(); ++f) {
    const PlaneFit fit = facets[f].moments.Fit();
    surfaces.push_back({facets[f], fit, facets[f].points() * CurvedSlopes(quadrics[f], fit.variance),
                        Symmetric3<double>::Outer(fit.normal) * facets[f].points()});
  }
  std::vector<Contact<Border>> borders;
  std::vector<double> loose(facets.size());
  for (const auto& [a, b, seam] : seams) {
    if (b == facets.size()) {
      loose[a] = seam.points;
      continue;
    }
    borders.push_back({a, b, {seam.points, IsSmooth(surfaces[a], surfaces[b], seam) ? seam.points : 0}});
  }
  Forest forest(facets.size());
  for (const double share : {0.2, 0.4, 0.7, 1., 1.}) {
    std::ranges::stable_sort(borders, {},
                             [&](const auto& border) { return Bend(surfaces[border.a].fit, surfaces[border.b].fit); });
    for (const auto& border : borders) {
      const Index a = forest.Find(border.a), b = forest.Find(border.b);
      if (a == b || border.sum.smooth < kSmoothShare * border.sum.all) continue;
      Surface joint{Part(surfaces[a].part) += surfaces[b].part,
                    {},
                    surfaces[a].slopes + surfaces[b].slopes,
                    surfaces[a].normals + surfaces[b].normals};
      joint.fit = joint.part.moments.Fit();
      bool flat = true;
      for (const Surface* side : {&surfaces[a], &surfaces[b]}) {
        const double off = side->part.moments.MeanSquareDistance(joint.fit);
        const bool within = off < 9 * joint.fit.variance.smallest && side->part.points() * 20 < joint.part.points();
        flat = flat && (within || Bend(side->fit, joint.fit) <= share * kMaxWarp) &&
               off - side->fit.variance.smallest <= Square(share * kMaxWarpThinness) * joint.fit.variance.middle;
      }
      if (!flat) continue;
      forest.Attach(b, a);
      surfaces[a] = joint;
      loose[a] += loose[b];
    }
    PoolContacts(forest, borders);
  }

  std::vector<Border> outlines(facets.size());
  for (const auto& border : borders) {
    for (const Index side : {border.a, border.b})
      outlines[side].all += border.sum.all, outlines[side].smooth += border.sum.smooth;
  }
  std::vector<bool> curved(facets.size());
  for (std::size_t f = 0; f < facets.size(); ++f) {
    const double turn = surfaces[f].Turn();
    curved[f] = turn > (surfaces[f].Stoutness() > 0.6 * kDoubtful ? 1 : 2) * kSurelyCurvedTurn ||
                (turn > kCurvedTurn && outlines[f].smooth > kSmoothShare * outlines[f].all);
  }
  const auto doubtful = [&](Index f) { return curved[f] || surfaces[f].Stoutness() > kDoubtful; };
  std::vector<double> by_curved(facets.size());
  for (const auto& border : borders) {
    if (doubtful(border.a)) loose[border.b] += border.sum.all;
    if (doubtful(border.b)) loose[border.a] += border.sum.all;
  }
  std::vector<bool> was = curved;
  for (std::size_t f = 0; f < facets.size(); ++f)
    was[f] = curved[f] || surfaces[f].Stoutness() > 3 * kDoubtful ||
             (loose[f] > kClutterShare * surfaces[f].part.points() &&
              (doubtful(f) || outlines[f].smooth > kSmoothShare * outlines[f].all));
  curved = was;
  for (const auto& border : borders) {
    const Index a = forest.Find(border.a), b = forest.Find(border.b);
    if (a != b && curved[a] && curved[b]) forest.Attach(b, a);
  }

  Surfaces result;
  Index count = 0;
  result.numbers = forest.Number(
      [&](Index root) { return surfaces[root].part.points() > 0 && (result.planar.push_back(!curved[root]), true); },
      count);
  return result;
}

}  // namespace facet
