#pragma once

#include "core/noise/model.h"
#include "core/planes/constants.h"
#include "kernels/math/moments.h"

// The samples are divided into facets, each a plane, and clutter. Merging, dissolving and relabelling all lower one
// cost, in units of twice a point's negative log-likelihood:
//
//   each facet              N (max(q / v, 1) + log v) + kTiltCost sum sin^2(a point's normal, the facet's) + its price
//   each point of clutter   kClutterCost
//   each point              kBoundaryCost times the share of its links that cross a boundary
//
// For a facet of N points, q is the mean squared distance from its plane over the noise's variance along its normal,
// and v is q within limits. So a facet gains nothing by being far thinner than the noise, as a scan line's cone is. A
// boundary where the surface runs on smoothly costs less: see surfaces.h.
namespace facet {

// It rises with the correlation, since a patch of error then looks like shape.
inline float FacetPrice(const NoiseModel& model) { return kFacetCost * std::sqrt(model.correlated); }

// Sums over the points of some samples. Those of two sets add up to those of their union.
struct FacetSums {
  double points = 0;
  double shapeless = 0;        // Each point counts from 0 to 1.
  Moments moments;             // Each point weighs 1 / sigma^2.
  Moments area;                // Each point weighs its reach, so that sparse parts count too.
  Symmetric3<double> noise;    // The covariance of each point's noise, over sigma^2.
  Symmetric3<double> normals;  // The outer product of each point's normal.

  FACET_HD FacetSums& operator+=(const FacetSums& other) {
    points += other.points;
    shapeless += other.shapeless;
    moments += other.moments;
    area += other.area;
    noise += other.noise;
    normals += other.normals;
    return *this;
  }

  // The noise's variance along a normal.
  FACET_HD double NoiseAlong(Vec3d normal) const { return noise.Along(normal) / Max(moments.weight, 1e-300) + 1e-300; }
};

// A facet as the kernels use it.
struct Plane {
  Vec3f normal;
  float offset = 0;
  float variance = 1, log_variance = 0;  // v.
  float points = 0;
  bool strip = false;
  float gain = 0;  // How much less its points cost than they would as clutter.

  FACET_HD float Distance(Vec3f point) const { return Dot(normal, point) + offset; }
};

// Some samples with their likeliest plane.
struct Facet {
  FacetSums sums;
  Vec3d normal;
  double variance = 1;  // v.
  double cost = 0;      // Of its points, without its price or its boundary.

  FACET_HD static Facet Fit(const FacetSums& sums) {
    // Noise along the ray would tilt a plane towards it, so it is made up to the same in every direction. The points'
    // normals decide where the points do not, as on a single scan line.
    using Matrix = Symmetric3<double>;
    const Matrix prior = sums.noise + sums.normals * (kTiltCost / 2), covariance = sums.moments.Covariance();
    const Matrix scatter =
        covariance + (Matrix::Diagonal(prior.Trace()) - prior) * (1 / Max(sums.moments.weight, 1e-300));
    return With(sums, covariance, Eigenvector(scatter, Eigenvalues(scatter).smallest));
  }
  FACET_HD static Facet With(const FacetSums& sums, const Symmetric3<double>& covariance, Vec3d normal) {
    const double q = covariance.Along(normal) / sums.NoiseAlong(normal),
                 v = Clamp<double>(q, kLeastVariance, kMostVariance);
    return {sums, normal, v,
            sums.points * (Max(q / v, 1.) + Log(v)) + kTiltCost * (sums.normals.Trace() - sums.normals.Along(normal))};
  }

  FACET_HD Vec3d centre() const { return sums.moments.Mean(); }
  FACET_HD Plane plane() const {
    // The more shapeless its place, the higher its price, up to all that its points could gain.
    const double surcharge = sums.shapeless * Min<double>(kClutterCost, kShapelessCost / Max(sums.points, 1.));
    return {normal.As<float>(),
            static_cast<float>(-Dot(normal, centre())),
            static_cast<float>(variance),
            static_cast<float>(Log(variance)),
            static_cast<float>(sums.points),
            Eigenvalues(sums.area.Covariance()).middle < Square(kStripWidth * sums.area.weight / Max(sums.points, 1.)),
            static_cast<float>(kClutterCost * sums.points - cost - surcharge)};
  }
  FACET_HD bool IsEdgeOn(const Rays& rays) const {
    const Vec3d ray = centre() - rays.viewpoint.As<double>();
    return rays.exact() &&
           Square(Dot(ray, normal)) < Square(kEdgeOnCosine) * (SquaredNorm(ray) + sums.moments.Covariance().Trace());
  }
};

FACET_HD inline Facet Union(const Facet& a, const Facet& b) {
  constexpr double kNegligible = 200;  // A part so much smaller does not turn the plane, which saves a fit.
  const FacetSums sums = FacetSums(a.sums) += b.sums;
  const bool a_larger = a.sums.points > b.sums.points;
  const Facet &large = a_larger ? a : b, &small = a_larger ? b : a;
  const bool negligible = large.sums.points > kNegligible * small.sums.points &&
                          large.sums.area.weight > kNegligible * small.sums.area.weight;
  return negligible ? Facet::With(sums, sums.moments.Covariance(), large.normal) : Facet::Fit(sums);
}

// Where two groups of samples meet. Each link counts for its share of its sample's points.
struct Boundary {
  double points = 0;
  double lengths = 0;  // Of the links,
  Vec3d middles;       // their middles,
  Vec3d steps;         // and their vectors, from the group with the lower number to the other.

  FACET_HD Boundary& operator+=(const Boundary& other) {
    return *this = {points + other.points, lengths + other.lengths, middles + other.middles, steps + other.steps};
  }
};

}  // namespace facet
