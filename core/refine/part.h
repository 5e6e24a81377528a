#pragma once

#include "kernels/math/box.h"
#include "kernels/math/moments.h"

namespace facet {

// Sums over the points of some samples that may lie in one plane.
struct Part {
  Moments moments;
  Symmetric3<double> normals;  // The outer products of the samples' normals.
  double noise = 0;            // The measured variances.
  double in_lines = 0;         // The points whose cell holds a lone scan line.
  double beta = 0, reach = 0;  // As surveyed.
  Box box;                     // Of the samples.

  FACET_HD Part& operator+=(const Part& other) {
    moments += other.moments;
    normals += other.normals;
    noise += other.noise;
    in_lines += other.in_lines;
    beta += other.beta;
    reach += other.reach;
    box += other.box;
    return *this;
  }
  FACET_HD double points() const { return moments.weight; }
  FACET_HD bool IsLined() const { return in_lines > 0.4 * points(); }
  FACET_HD double NoiseVariance() const { return noise / Max(points(), 1.); }
};

// Where two groups of samples meet.
struct Seam {
  double points = 0;  // Each link counts for its share of its sample's points, and is weighted by that below.
  double close = 0;   // The links that cross no wide gap.
  double lengths = 0;
  Vec3d middles;

  FACET_HD Seam& operator+=(const Seam& other) {
    return *this = {points + other.points, close + other.close, lengths + other.lengths, middles + other.middles};
  }
};

// A surface crosses a wide gap only where its scan lines are that far apart.
FACET_HD inline bool MayContinue(const Part& a, const Part& b, const Seam& seam) {
  return seam.close > 0 || a.IsLined() || b.IsLined();
}

}  // namespace facet
