#pragma once

#include "core/region_graph/creases.h"

namespace facet {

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

struct EdgesAndSteps {
  std::vector<Edge> edges;
  std::vector<Step> steps;
};

// The pairs that meet at a crease, at a step or side by side. The regions need their kinds.
EdgesAndSteps FindEdges(const std::vector<OutlinedPlane>& surfaces, const std::vector<Pair>& pairs,
                        const std::vector<Crease>& creases, const Space& space, const std::vector<Region>& regions);

// Degrees between two unit vectors.
double DegreesBetween(Vec3d a, Vec3d b);

// Chains steps of equal size into flights.
std::vector<Staircase> FindStaircases(const std::vector<OutlinedPlane>& surfaces, const std::vector<Step>& steps,
                                      const Space& space);

}  // namespace facet
