#include "tests/core/oracles.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <map>
#include <numeric>

namespace facet::oracle {

Eigen3 Decompose(const Symmetric3<double>& m) {
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(
      Eigen::Matrix3d{{m.xx, m.xy, m.xz}, {m.xy, m.yy, m.yz}, {m.xz, m.yz, m.zz}});
  const auto vec = [](const Eigen::Vector3d& v) { return Vec3d{v[0], v[1], v[2]}; };
  return {vec(solver.eigenvalues()), vec(solver.eigenvectors().col(0)), vec(solver.eigenvectors().col(2))};
}

std::vector<Index> BetaComponents(const std::vector<Vec3f>& points, float beta) {
  std::vector<Index> components(points.size(), kNone);
  for (Index seed = 0, count = 0; seed < points.size(); ++seed) {
    if (components[seed] != kNone) continue;
    components[seed] = count++;
    for (std::vector<Index> open = {seed}; !open.empty();) {
      const Vec3f point = points[open.back()];
      open.pop_back();
      for (Index j = 0; j < points.size(); ++j) {
        if (components[j] != kNone || SquaredNorm(points[j] - point) > beta * beta) continue;
        components[j] = components[seed];
        open.push_back(j);
      }
    }
  }
  return components;
}

std::vector<Index> EfficientSegmentation(Index vertices, std::vector<WeightedEdge> edges, double k) {
  std::ranges::stable_sort(edges, {}, &WeightedEdge::weight);
  std::vector<Index> cluster(vertices), size(vertices, 1);
  std::vector<float> internal(vertices);
  std::iota(cluster.begin(), cluster.end(), 0);
  for (const WeightedEdge& edge : edges) {
    const Index s = cluster[edge.a], t = cluster[edge.b];
    if (s == t || edge.weight > std::min(internal[s] + k / size[s], internal[t] + k / size[t])) continue;
    std::ranges::replace(cluster, t, s);
    size[s] += size[t];
    internal[s] = edge.weight;
  }
  return InOrderOfFirstMember(cluster);
}

double Nic(const std::vector<Vec3f>& points, const std::vector<Index>& groups) {
  std::map<Index, std::vector<Vec3d>> members;
  for (Index i = 0; i < points.size(); ++i) {
    if (groups[i] != kNone) members[groups[i]].push_back(points[i].As<double>());
  }
  double sum = 0, count = 0;
  for (const auto& [group, own] : members) {
    count += static_cast<double>(own.size());
    for (const Vec3d& a : own) {
      for (const Vec3d& b : own) sum += &a == &b ? 0 : 3 / static_cast<double>(own.size() - 1) * std::log(Norm(a - b));
    }
  }
  return sum / count;
}

std::vector<Index> InOrderOfFirstMember(std::vector<Index> groups) {
  std::map<Index, Index> numbers;
  for (Index& group : groups) {
    if (group != kNone) group = numbers.try_emplace(group, numbers.size()).first->second;
  }
  return groups;
}

}  // namespace facet::oracle
