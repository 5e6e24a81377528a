#pragma once

#include <vector>

#include "core/result.h"
#include "kernels/math/vec3.h"

namespace facet {

struct ComponentSums {
  Index points = 0;  // Distinct.
  Index inputs = 0;
  float beta = 0;  // The largest.
  double degrees = 0;
  double log_degrees = 0;

  FACET_HD ComponentSums& operator+=(const ComponentSums& other) {
    return *this = {points + other.points, inputs + other.inputs, Max(beta, other.beta), degrees + other.degrees,
                    log_degrees + other.log_degrees};
  }
};

// The trees of a component with more points than this are estimated from its degrees.
Index LargestExactComponent(const Options& options, const Outputs& outputs);

// One or two points have one spanning tree wherever they lie.
FACET_HD inline bool NeedsPoints(const ComponentSums& component, Index largest_exact) {
  return component.points > 2 && component.points <= largest_exact;
}

// Counts each component's trees and decides whether it is kept. `points` holds those of each that NeedsPoints, in turn.
std::vector<Component> RankComponents(const std::vector<ComponentSums>& sums, const std::vector<Vec3f>& points,
                                      const Options& options, const Outputs& outputs);

std::vector<Component> StrongestFirst(std::vector<Component> components);

}  // namespace facet
