#pragma once

#include "kernels/executor/executor.h"
#include "kernels/math/vec3.h"

namespace facet::FACET_BACKEND {

// The cube that the space-filling curve runs through. It lies along the cloud's own principal axes, so turning, moving
// or scaling a cloud leaves its points in the same cells.
struct CurveFrame {
  Vec3f x, y, z;  // Unit axes.
  Vec3f corner;   // Along those axes.
  float side = 0;

  FACET_HD Vec3f Along(Vec3f point) const { return {Dot(point, x), Dot(point, y), Dot(point, z)}; }
};

// Around the points within `reach` of 0,0,0 along each axis.
CurveFrame FitCurveFrame(Executor& executor, Span<Vec3f> points, float reach);

}  // namespace facet::FACET_BACKEND
