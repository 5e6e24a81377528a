#pragma once

#include "core/region_graph/creases.h"

namespace facet::navigation {

// Grounds this far apart in height are joined by a step.
inline constexpr double kMinStep = 0.02;
inline constexpr double kMaxStep = 0.3;

// A stretch of a surface's outline.
struct Rim {
  Vec3d from, to;
  Vec3d outward;

  double length() const { return Norm(to - from); }
  Vec3d middle() const { return (from + to) * 0.5; }
};

// Where one ground ends a step above another.
struct Step {
  Index lower = 0, upper = 0;
  double height = 0;
  std::vector<Rim> rims;  // The upper one's.
};

// Replaces a result's edges with the pairs that meet at a crease, a step or side by side, and returns the steps. The
// regions need their kinds.
std::vector<Step> ReportEdges(const std::vector<Surface>& surfaces, const std::vector<Pair>& pairs,
                              const std::vector<Crease>& creases, const Space& space, Result& result);

// Degrees between two unit vectors.
double DegreesBetween(Vec3d a, Vec3d b);

// Chains steps of equal size into a result's staircases, and marks their treads.
void ReportStaircases(const std::vector<Surface>& surfaces, const std::vector<Step>& steps, const Space& space,
                      Result& result);

}  // namespace facet::navigation
