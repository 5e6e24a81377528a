#include "core/planes/surfaces.h"

#include <algorithm>

namespace facet {
namespace {

constexpr double kRadians = kPi / 180;

// A facet, and how well its shape is known.
struct Piece {
  Vec3d normal, centre;
  Symmetric3<double> covariance, curvature;
  double step;       // The most that noise may raise it by,
  double tilt;       // turn it by,
  double sag_error;  // and hide of its sag.

  Piece(const Facet& facet, const QuadricSums& quadric, const NoiseModel& model)
      : normal(facet.normal),
        centre(facet.centre()),
        covariance(facet.sums.moments.Covariance()),
        curvature(Curvature(facet, quadric, model.correlated)) {
    const double noise = facet.sums.NoiseAlong(normal) * Min<double>(facet.variance, kMostVariance),
                 warp = Square(kSystematicWarp) * model.systematic;
    step = std::sqrt(noise * (1 + warp / 4));
    tilt = Min(std::sqrt(noise * (warp + kChanceCurvature / Max(facet.sums.points, 1.)) /
                         Max(Eigenvalues(covariance).middle, 1e-60)),
               kCurvedDegrees * kRadians);
    sag_error = 2 * std::sqrt(kChanceCurvature * noise * model.correlated / Max(facet.sums.points, 1.));
  }

  // How much of a bend, on the way to another centre, its own curve does not account for, over what is allowed.
  // Squared.
  double Unexplained(Vec3d bend, Vec3d way, double free_turn) const {
    const Vec3d turn = curvature * way;
    const double breadth = covariance.Along(Normalized(bend - normal * Dot(bend, normal)));
    const double hidden = Min(sag_error * Norm(way) / Max(breadth, 1e-60), 2 * kCurvedDegrees * kRadians);
    return SquaredNorm(bend + turn) / (free_turn + Square(hidden) + SquaredNorm(turn));
  }

  // Against its own plane.
  double MeanSquareSlope() const {
    double sum = 0;
    for (const Vec3d axis : {Vec3d{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) sum += covariance.Along(curvature * axis);
    return sum;
  }
};

double SquaredDiscontinuity(const Piece& a, const Piece& b, const Boundary& boundary, double correlated) {
  const double side = std::copysign(1., Dot(a.normal, b.normal));
  const Vec3d bend = b.normal * side - a.normal, way = b.centre - a.centre;
  const double free_turn = Square(kLeastCreaseDegrees * kRadians) + Square(a.tilt) + Square(b.tilt);
  // Both must curve: a wall does not run on into a floor because the corner between them is round. But a slight bend
  // needs only one, since a wave is straight between its crest and its trough.
  const double of_a = a.Unexplained(bend, way, free_turn), of_b = b.Unexplained(bend * side, way, free_turn);
  const double as_crease = SquaredNorm(bend) / free_turn;
  const double crease = Min(as_crease, Clamp(as_crease / 3, Min(of_a, of_b), Max(of_a, of_b)));

  // From the links themselves, since a warped facet's rim stands off its plane. The bend may lie anywhere along them.
  const double step = Dot(boundary.steps, Normalized(a.normal + b.normal * side)) / boundary.points;
  const double half_link = boundary.lengths / boundary.points / 2;
  const double by_chance =
      1 + Min(kChanceCurvature * std::sqrt(correlated) / boundary.points, 2.);  // On a short boundary.
  const double free_step =
      (Square(a.step) + Square(b.step)) / 2 * by_chance + Square(half_link) * (free_turn + SquaredNorm(bend));
  // But links can follow a ramp of mixed points from one plane to another that is far behind it.
  const Vec3d middle = boundary.middles * (1 / boundary.points);
  const double gap = Dot(middle - a.centre, a.normal) - Dot(middle - b.centre, b.normal) * side;
  return Max(crease, Max(Square(step), Square(gap / 2)) / free_step);
}

// Facets that have been joined.
struct Surface {
  FacetSums sums;
  Symmetric3<double> normals;  // Of its facets, weighted as its moments are,
  double slopes = 0;           // and their mean squared slopes against their own planes.
  double residuals = 0;        // Of its points from those planes, squared, in variances of the noise.

  void operator+=(const Surface& other) {
    sums += other.sums, normals += other.normals, slopes += other.slopes, residuals += other.residuals;
  }
};

Shape ShapeOf(const Surface& surface) {
  const Vec3d normal = Facet::Fit(surface.sums).normal;
  const Symmetric3<double> covariance = surface.sums.moments.Covariance();
  const Spectrum<double> variance = Eigenvalues(covariance);
  // How far the normal would turn across an even curve with this spread of slopes, or with this sag if that is less:
  // bumps tilt a surface back and forth without it.
  const double spread =
      (surface.slopes + surface.normals.Trace() - surface.normals.Along(normal)) / surface.normals.Trace();
  const double squared_sag = covariance.Along(normal) / Max(variance.middle, 1e-60);
  const double by_slopes = std::sqrt(Max(12 * spread, 0.)) / kRadians,
               by_sag = std::sqrt(Max(60 * squared_sag, 0.)) / kRadians;
  // A surface that is thin for its size may stray further, as a real wall does.
  const bool thin =
      covariance.Along(normal) <
      (covariance.Along(normal) * 60 < Square(kCurvedDegrees * kRadians) * std::sqrt(variance.largest * variance.middle)
           ? kClutterCost
           : kMostVariance) *
          surface.sums.NoiseAlong(normal);
  // A clipped hedge has a plane, but no surface.
  if (surface.residuals * surface.sums.shapeless > kRoughClutter * Square(surface.sums.points)) return Shape::kClutter;
  if (Min(by_slopes, by_sag) > kCurvedDegrees) return Shape::kCurved;
  return thin || by_sag < kLeastCreaseDegrees ? Shape::kPlane : Shape::kUndulating;
}

}  // namespace

Forest JoinWhileCheaper(std::size_t count, std::vector<Contact<double>> savings) {
  Forest forest(count);
  std::vector<std::pair<double, Index>> order;
  std::vector<std::uint8_t> changed(count);
  do {
    order.clear();
    for (Index i = 0; i < savings.size(); ++i) {
      if (savings[i].sum > 0) order.emplace_back(-savings[i].sum, i);
    }
    std::ranges::sort(order);
    // In a round a group takes part in one join at most, so that each saving is still true when it is taken.
    std::ranges::fill(changed, false);
    for (const auto& [minus_saving, i] : order) {
      const Index a = savings[i].a, b = savings[i].b;
      if (changed[a] || changed[b]) continue;
      changed[a] = changed[b] = true;
      forest.Attach(b, a);
    }
    PoolContacts(forest, savings);
  } while (!order.empty());
  return forest;
}

Surfaces JoinFacets(const std::vector<Facet>& facets, const std::vector<QuadricSums>& quadrics,
                    const std::vector<Contact<Boundary>>& boundaries, const NoiseModel& model) {
  std::vector<Piece> pieces;
  pieces.reserve(facets.size());
  for (std::size_t f = 0; f < facets.size(); ++f) pieces.emplace_back(facets[f], quadrics[f], model);
  std::vector<Contact<double>> savings;
  savings.reserve(boundaries.size());
  for (const auto& [a, b, boundary] : boundaries) {
    savings.push_back(
        {a, b,
         boundary.points * (1 - Min(SquaredDiscontinuity(pieces[a], pieces[b], boundary, model.correlated), 2.))});
  }
  Forest forest = JoinWhileCheaper(facets.size(), std::move(savings));

  Index count = 0;
  Surfaces found{forest.Number([&](Index root) { return facets[root].sums.points > 0; }, count)};
  std::vector<Surface> surfaces(count);
  for (Index f = 0; f < facets.size(); ++f) {
    if (found.numbers[f] == kNone) continue;
    const double weight = facets[f].sums.moments.weight;
    surfaces[found.numbers[f]] +=
        {facets[f].sums, Symmetric3<double>::Outer(facets[f].normal) * weight, pieces[f].MeanSquareSlope() * weight,
         facets[f].sums.points * pieces[f].covariance.Along(facets[f].normal) /
             facets[f].sums.NoiseAlong(facets[f].normal)};
  }
  found.shapes.resize(count);
  std::ranges::transform(surfaces, found.shapes.begin(), ShapeOf);
  return found;
}

}  // namespace facet
