#pragma once

#include "core/clustering/contact.h"
#include "core/refine/part.h"
#include "kernels/math/scalar_math.h"

namespace facet {

// One facet, or several that were found to be one surface. Angles are in degrees.
struct Surface {
  Part part;
  PlaneFit fit;
  // Summed over the points, of the facet that each is in:
  double variances = 0;        // the squared thickness,
  double slopes = 0;           // the mean squared slope against its plane,
  Symmetric3<double> normals;  // and the outer product of its normal.
  double loose = 0;            // The border with samples in no facet.
  double warp = 0;             // How far the sensor may have bent it.

  Surface operator+(const Surface& other) const {
    const Part joint = Part(part) += other.part;
    return {joint,
            joint.moments.Fit(),
            variances + other.variances,
            slopes + other.slopes,
            normals + other.normals,
            loose + other.loose,
            Max(warp, other.warp)};
  }

  double points() const { return part.points(); }
  double Width() const { return std::sqrt(fit.variance.middle); }
  double Beta() const { return part.beta / Max(points(), 1.); }
  // That of its facets, not its own, which would grow with every join until it swallowed a stair.
  double Thickness() const { return Max(std::sqrt(Max(variances / Max(points(), 1.), part.NoiseVariance())), warp); }
  // Thickness over length. A riser is narrow and may be noisy, but it is long; a lump of foliage is not.
  double Stoutness() const { return std::sqrt(fit.variance.smallest / Max(fit.variance.largest, 1e-60)); }

  // How far the normal would turn across an even curve with this spread of slopes, or with this sag if that is less:
  // bumps tilt a surface back and forth without it.
  double Turn() const {
    const double spread = Max(slopes + normals.Trace() - normals.Along(fit.normal), 0.) / Max(points(), 1.);
    return std::sqrt(Min(12 * spread, 60 * fit.variance.smallest / Max(fit.variance.middle, 1e-60))) * 180 / kPi;
  }
};

// A seam, and how many of its points lie where the surface runs on.
struct Border {
  Seam seam;
  double smooth = 0;  // The bend is no more than the two sides' curves explain.
  double trim = 0;    // The smaller side is a bump on the larger or its rounded edge.

  void operator+=(const Border& other) { seam += other.seam, smooth += other.smooth, trim += other.trim; }
  bool IsMostly(double points) const { return points > 0.4 * seam.points; }
  bool RunsOn() const { return IsMostly(smooth + trim); }
};

using BorderList = std::vector<Contact<Border>>;

inline double Bend(const Surface& a, const Surface& b) {
  return DegreesBetweenLines(static_cast<float>(Dot(a.fit.normal, b.fit.normal)));
}

}  // namespace facet
