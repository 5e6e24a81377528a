#pragma once

#include <vector>

#include "kernels/math/symmetric3.h"

// The papers' methods written the plain, slow way, on the host.
namespace facet::oracle {

struct Eigen3 {
  Vec3d values;  // Rising.
  Vec3d least, greatest;
};
Eigen3 Decompose(const Symmetric3<double>& matrix);

// Each point's component in the graph of all pairs within beta, numbered in order of first point.
std::vector<Index> BetaComponents(const std::vector<Vec3f>& points, float beta);

struct WeightedEdge {
  Index a, b;
  float weight;
};
// Algorithm 1's loop over every edge, ties in the order given. Clusters are numbered in order of first vertex.
std::vector<Index> EfficientSegmentation(Index vertices, std::vector<WeightedEdge> edges, double k);

// Equation 8 over all pairs. A point in group kNone does not count.
double Nic(const std::vector<Vec3f>& points, const std::vector<Index>& groups);

// Renumbers groups in order of first member, leaving kNone as it is.
std::vector<Index> InOrderOfFirstMember(std::vector<Index> groups);

}  // namespace facet::oracle
