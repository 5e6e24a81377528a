#pragma once

#include <span>
#include <vector>

#include "kernels/math/vec3.h"

namespace facet {

// The natural log of the number of spanning trees of the graph that joins points no further apart than beta, by
// Kirchhoff's theorem: the log-determinant of the reduced Laplacian. If the graph falls apart, the sum over its parts.
// Time is cubic in the number of points.
double LogSpanningTrees(std::span<const Vec3f> points, float beta);

}  // namespace facet
