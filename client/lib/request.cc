#include "client/lib/request.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "absl/strings/str_cat.h"

namespace facet::client {
namespace {

constexpr double kMaxCoordinate = 1e15;
constexpr std::int16_t kInvalidCount = INT16_MIN;

// The server's rule, which it could not apply to a no-return at 0,0,0 that had been moved or rounded.
template <typename T>
bool IsValid(const std::array<T, 3>& p) {
  return std::abs(p[0]) <= kMaxCoordinate && std::abs(p[1]) <= kMaxCoordinate && std::abs(p[2]) <= kMaxCoordinate &&
         p != std::array<T, 3>{};
}

struct Bounds {
  std::array<double, 3> centre = {};
  double longest_side = 0;
};

template <typename T>
Bounds BoundsOf(std::span<const std::array<T, 3>> points) {
  std::array<T, 3> low, high;
  low.fill(std::numeric_limits<T>::max());
  high.fill(std::numeric_limits<T>::lowest());
  for (const auto& point : points) {
    if (!IsValid(point)) continue;
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
  Bounds bounds;
  for (int axis = 0; axis < 3 && low[axis] <= high[axis]; ++axis) {
    bounds.centre[axis] = (double{low[axis]} + high[axis]) / 2;
    bounds.longest_side = std::max(bounds.longest_side, double{high[axis]} - low[axis]);
  }
  return bounds;
}

// The median of a few hundred points, which strays do not move.
std::array<double, 3> MiddleOf(DoublePoints points) {
  std::vector<std::array<double, 3>> sample;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!IsValid(points[i])) continue;
    sample.push_back(points[i]);
    i += points.size() / 512;
  }
  std::array<double, 3> middle = {};
  for (int axis = 0; axis < 3 && !sample.empty(); ++axis) {
    const auto median = sample.begin() + sample.size() / 2;
    std::ranges::nth_element(sample, median, {}, [axis](const auto& p) { return p[axis]; });
    middle[axis] = std::round((*median)[axis]);
  }
  return middle;
}

template <typename T>
Request ViewAs(std::span<const std::array<T, 3>> points, v1::PointLayout::Scalar scalar) {
  Request request;
  request.header.set_points(points.size());
  request.header.mutable_layout()->set_scalar(scalar);
  request.points = {reinterpret_cast<const char*>(points.data()), points.size_bytes()};
  return request;
}

// Copies the points, passing each coordinate's distance from `origin` through `encode`.
template <typename T, typename Packed, typename Encode>
Request Pack(std::span<const std::array<T, 3>> points, const std::array<double, 3>& origin,
             v1::PointLayout::Scalar scalar, Packed invalid, Encode encode) {
  auto packed = std::make_shared<std::vector<std::array<Packed, 3>>>(points.size());
  std::ranges::transform(points, packed->begin(), [&](const auto& p) -> std::array<Packed, 3> {
    if (!IsValid(p)) return {invalid, invalid, invalid};
    return {encode(p[0] - origin[0]), encode(p[1] - origin[1]), encode(p[2] - origin[2])};
  });
  Request request = ViewAs<Packed>(*packed, scalar);
  request.header.mutable_origin()->Add(origin.begin(), origin.end());
  request.owner = std::move(packed);
  return request;
}

template <typename T>
absl::StatusOr<Request> QuantiseAny(std::span<const std::array<T, 3>> points, double max_error) {
  constexpr double kFinestStep = 1e-9;
  const Bounds bounds = BoundsOf(points);
  const double step = std::max(bounds.longest_side / (2 * INT16_MAX), kFinestStep);
  if (!(step / 2 <= max_error)) {
    return absl::InvalidArgumentError(absl::StrCat("the cloud is ", bounds.longest_side,
                                                   " across, so 16 bits would move a point by ", step / 2,
                                                   ", more than the ", max_error, " allowed"));
  }
  Request request = Pack(points, bounds.centre, v1::PointLayout::INT16, kInvalidCount, [step](double distance) {
    return static_cast<std::int16_t>(std::clamp<long>(std::lrint(distance / step), -INT16_MAX, INT16_MAX));
  });
  request.header.mutable_layout()->set_step(step);
  return request;
}

}  // namespace

Request View(FloatPoints points) { return ViewAs(points, v1::PointLayout::FLOAT32); }
Request View(DoublePoints points) { return ViewAs(points, v1::PointLayout::FLOAT64); }

Request Recentre(DoublePoints points) {
  return Pack(points, MiddleOf(points), v1::PointLayout::FLOAT32, std::numeric_limits<float>::quiet_NaN(),
              [](double distance) { return static_cast<float>(distance); });
}

absl::StatusOr<Request> Quantise(FloatPoints points, double max_error) { return QuantiseAny(points, max_error); }
absl::StatusOr<Request> Quantise(DoublePoints points, double max_error) { return QuantiseAny(points, max_error); }

}  // namespace facet::client
