#pragma once

#include <nanoflann.hpp>
#include <span>

#include "kernels/math/vec3.h"

namespace facet {

// nanoflann's k-d tree over some points: the neighbour search's oracle and its speed baseline.
class KdTree {
 public:
  explicit KdTree(std::span<const Vec3f> points) : source_{points}, tree_(3, source_, {16}) {}

  // The squared distances from point i to its nearest, rising. The first is to itself.
  template <std::size_t kCount>
  std::array<float, kCount> SquaredDistances(std::size_t i) const {
    std::array<Index, kCount> indices;
    std::array<float, kCount> distances;
    tree_.knnSearch(&source_.points[i].x, kCount, indices.data(), distances.data());
    return distances;
  }

 private:
  struct Source {
    std::span<const Vec3f> points;

    std::size_t kdtree_get_point_count() const { return points.size(); }
    float kdtree_get_pt(Index i, int axis) const { return points[i][axis]; }
    bool kdtree_get_bbox(auto& /*box*/) const { return false; }
  };

  Source source_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Source>, Source, 3> tree_;
};

}  // namespace facet
