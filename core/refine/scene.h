#pragma once

#include "core/clustering/partition.h"
#include "core/refine/planes.h"
#include "core/refine/quadric.h"

namespace facet::FACET_BACKEND {

// What every step of the refinement reads.
struct Scene {
  Samples samples;
  Graph graph;
  Span<Vec3f> normals;
};

FACET_KERNEL inline float MeanSquareDistance(const Samples& samples, Index s, const Plane& plane) {
  return Square(plane.Distance(samples.positions[s])) + samples.covariances[s].Along(plane.normal);
}

// Whether a cell holds a piece of a lone scan line: it is less than a fifth as wide as it is long.
FACET_KERNEL inline bool IsLine(const Samples& samples, Index s) {
  const Symmetric3<float>& c = samples.covariances[s];
  const float minors = c.xx * c.yy + c.xx * c.zz + c.yy * c.zz - Square(c.xy) - Square(c.xz) - Square(c.yz);
  return samples.PointsIn(s) < 3 || minors < Square(0.2f * c.Trace());
}

// These return scratch memory.
Span<Part> SumParts(Executor& executor, const Scene& scene, Groups groups);
Span<Contact<Seam>> FindSeams(Executor& executor, const Scene& scene, Partition partition);
// Over about a thousand points of each part.
Span<QuadricSums> SumQuadrics(Executor& executor, const Cloud& cloud, const Scene& scene, Groups groups,
                              Span<Part> parts);

}  // namespace facet::FACET_BACKEND
