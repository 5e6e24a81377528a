#pragma once

#include "core/options.h"
#include "kernels/math/vec3.h"

namespace facet {

// The points that a request's range limits and body box leave out.
class Crop {
 public:
  Crop(const Frame& frame, const Options& options) : sensor_(ToVec3(frame.viewpoint.value_or(Vector3{}))) {
    const NavigationOptions& limits = options.navigation;
    const double units = 1 / MetresPer(options.unit);
    active_ = limits.min_range || limits.max_range || limits.body_box;
    if (limits.min_range) min_squared_ = Square(*limits.min_range * units);
    if (limits.max_range) max_squared_ = Square(*limits.max_range * units);
    if (limits.body_box) {
      low_ = ToVec3(limits.body_box->low) * units;
      high_ = ToVec3(limits.body_box->high) * units;
    }
  }

  FACET_HD bool active() const { return active_; }

  // The point includes the frame's origin.
  FACET_HD bool Ignores(Vec3d point) const {
    const Vec3d p = point - sensor_;
    const bool in_body =
        p.x > low_.x && p.x < high_.x && p.y > low_.y && p.y < high_.y && p.z > low_.z && p.z < high_.z;
    return in_body || SquaredNorm(p) < min_squared_ || SquaredNorm(p) > max_squared_;
  }

 private:
  Vec3d sensor_, low_, high_;
  double min_squared_ = 0, max_squared_ = 1e300;
  bool active_ = false;
};

}  // namespace facet
