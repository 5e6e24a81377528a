#pragma once

#include "kernels/moments.h"

namespace facet {

// Sums over the points of some samples that may lie in one plane.
struct Part {
  Moments moments;
  Symmetric3<double> normals;  // The outer products of the voted normals.
  double noise = 0;            // The measured variances.

  FACET_HD Part& operator+=(const Part& other) {
    moments += other.moments;
    normals += other.normals;
    noise += other.noise;
    return *this;
  }
  FACET_HD double points() const { return moments.weight; }
  FACET_HD double NoiseVariance() const { return noise / Max(points(), 1.); }
};

// A region's plane as the kernels use it.
struct Plane {
  Vec3f normal;
  float offset = 0;
  float roughness = 1;  // The region's own thickness over the measured noise.
  float points = 0;

  FACET_HD float Distance(Vec3f point) const { return Dot(normal, point) + offset; }
};

// Where two groups of samples meet.
struct Seam {
  Vec3d sum;  // Of the links' midpoints.
  double links = 0;

  FACET_HD Seam& operator+=(const Seam& other) { return *this = {sum + other.sum, links + other.links}; }
  FACET_HD Vec3d Middle() const { return sum * (1 / links); }
};

}  // namespace facet
