#pragma once

#include "core/clustering/partition.h"
#include "core/normals/voting.h"
#include "core/planes/facet.h"

namespace facet::FACET_BACKEND {

// What the cost needs of one sample.
struct alignas(32) SampleTraits {
  // The covariance of its noise is variance * (across I + axis axis^T).
  Vec3f axis;
  float across, variance;
  float shapeless;  // From 0 to 1, by the ball saliency around it.
  float points_per_link;
  bool line;  // It holds a piece of a lone scan line, or too few points to tell.
};

// What every move reads.
struct Scene {
  Samples samples;
  Graph graph;  // Linked only where a surface may run: over a wide gap, that is from one scan line to the next.
  Rays rays;
  Span<SampleTraits> traits;
  Span<Vec3f> normals;

  // Of the noise along two directions.
  FACET_KERNEL float Covariance(Index s, Vec3f a, Vec3f b) const {
    const SampleTraits& own = traits[s];
    return own.variance * (own.across * Dot(a, b) + Dot(own.axis, a) * Dot(own.axis, b));
  }
  FACET_KERNEL float VarianceAlong(Index s, Vec3f normal) const {
    return traits[s].variance * (traits[s].across + Square(Dot(traits[s].axis, normal)));
  }
  // The mean over a sample's points, in variances of the noise.
  FACET_KERNEL float SquaredDistance(Index s, const Plane& plane) const {
    const float squared = Square(plane.Distance(samples.positions[s])) + samples.covariances[s].Along(plane.normal);
    return squared / VarianceAlong(s, plane.normal);
  }
  // For each of a sample's points.
  FACET_KERNEL float CostIn(Index s, const Plane& plane) const {
    return SquaredDistance(s, plane) / plane.variance + plane.log_variance +
           kTiltCost * (1 - Square(Dot(plane.normal, normals[s])));
  }
};

// These return scratch memory. A new scene has the voted normals. With `rescue` its outliers get links again, so that
// those in a plane are taken back.
Scene NewScene(Executor& executor, const Samples& samples, const Graph& graph, const Rays& rays, Span<Tensor> tensors,
               Span<std::int32_t> verdicts, bool rescue);
Span<Facet> FitFacets(Executor& executor, const Scene& scene, Groups groups);
Span<Contact<Boundary>> FindBoundaries(Executor& executor, const Scene& scene, Partition partition);

}  // namespace facet::FACET_BACKEND
