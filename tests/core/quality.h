#pragma once

#include <span>

#include "core/segmenter.h"

namespace facet {

using Points = std::vector<std::array<float, 3>>;

// On the CPU. Fails the test if the frame does.
Result SegmentOnCpu(const Frame& frame, const Options& options = {}, const Outputs& outputs = {});

// In the truth, 1 and up are planes, 0 is unlabelled, -1 an outlier and -2 a curved surface.
struct Quality {
  double panoptic = 0;  // Over planes and regions of 100 points or more.
  double outlier_f1 = 0;
  double plane_points_removed = 0;
  double curved_lost = 0;  // Called outliers, or swallowed by a region that matches a plane.
};
Quality Judge(std::span<const std::int32_t> truth, std::span<const std::int32_t> labels);

// The share of points with the same label once each region of `a` is matched with the region of `b` that it overlaps
// most.
double Agreement(std::span<const std::int32_t> a, std::span<const std::int32_t> b);

// Of the points for which `among` holds: the commonest region, and the shares in it and in any planar region.
struct Cover {
  std::int32_t region = 0;
  double share = 0, planar_share = 0;
};
Cover CoverOf(const Result& result, const std::function<bool(std::size_t)>& among);

}  // namespace facet
