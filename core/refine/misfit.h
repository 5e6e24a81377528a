#pragma once

#include "core/refine/part.h"
#include "kernels/math/scalar_math.h"

namespace facet {

// A part with what each of its many trials would otherwise work out again.
struct Candidate {
  Part part;
  Symmetric3<double> covariance;
  PlaneFit fit;
  double own = 0;       // The variance about its own plane, as far as noise can account for it.
  double variance = 0;  // What its points' distances are judged by.
};

FACET_HD inline Candidate CandidateOf(const Part& part) {
  constexpr float kMaxOwnOverNoise = 2.25f;
  const PlaneFit fit = part.moments.Fit();
  const double variance =
      Clamp(fit.variance.smallest, part.NoiseVariance(), Square(kMaxOwnOverNoise) * part.NoiseVariance());
  return {part, part.moments.Covariance(), fit, Min(fit.variance.smallest, variance), variance};
}

// How much further the worse of two parts lies from their common plane than from its own, in variances. Parts that are
// mingled get more room: they are slices of one noisy surface.
FACET_HD inline double Misfit(const Candidate& a, const Candidate& b, const Seam& seam) {
  constexpr float kMaxDegrees = 28;  // Between a part's normals and the joint plane's.
  constexpr float kMaxOwnOverLarger = 3;
  constexpr float kMingledRoom = 2;
  if (!MayContinue(a.part, b.part, seam)) return kHuge;
  const bool a_larger = a.part.points() >= b.part.points();
  const Candidate &large = a_larger ? a : b, &small = a_larger ? b : a;
  const auto misfit = [&](const Candidate& side, const PlaneFit& plane, double variance) -> double {
    if (side.part.normals.Along(plane.normal) < Square(CosDegrees(kMaxDegrees)) * side.part.normals.Trace())
      return kHuge;
    const double off =
        side.covariance.Along(plane.normal) + Square(Dot(side.fit.centroid - plane.centroid, plane.normal));
    return (off - side.own) / (variance * (1 + kMingledRoom * Min(seam.points / side.part.points(), 1.)));
  };
  // Clutter, whose noise is measured high, must not sink into a large, clean plane beside it.
  const double small_variance = large.part.points() > 4 * small.part.points()
                                    ? Min(small.variance, Square(kMaxOwnOverLarger) * large.variance)
                                    : small.variance;
  if (large.part.points() > 200 * small.part.points() && !large.part.IsLined())
    return misfit(small, large.fit, small_variance);
  const PlaneFit plane = (Moments(a.part.moments) += b.part.moments).Fit();
  return Max(misfit(small, plane, small_variance), misfit(large, plane, large.variance));
}

// A seam and its misfit, which holds until either side grows.
struct Trial {
  Seam seam;
  double misfit = 0;
  bool stale = true;

  void operator+=(const Trial& other) { seam += other.seam, stale = true; }
};

}  // namespace facet
