#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "facet/v1/service.pb.h"

namespace facet::client {

// One frame to send. It views memory that must stay as it is until the frame's reply has come: keep that memory
// yourself, or hand it to `owner`.
struct Request {
  v1::FrameHeader header;                      // The library sets id, given_labels and newest_wins.
  std::string_view points;                     // header.points() records, as header.layout() describes.
  std::span<const std::int32_t> given_labels;  // If not empty, one a point: scored in place of Facet's own.
  std::shared_ptr<const void> owner;           // Released once the frame is answered.
};

using FloatPoints = std::span<const std::array<float, 3>>;
using DoublePoints = std::span<const std::array<double, 3>>;

// The points as they are, without a copy.
Request View(FloatPoints points);
Request View(DoublePoints points);

// A copy as floats about the cloud's centre: half the size, with an error below 0.1 mm within 2 km of that centre.
Request Recentre(DoublePoints points);

// A copy at 6 bytes a point. Each coordinate moves by at most QuantisationError(), which is 1/131,068 of the cloud's
// longest side. Fails if that would exceed `max_error`, in the cloud's unit.
absl::StatusOr<Request> Quantise(FloatPoints points, double max_error);
absl::StatusOr<Request> Quantise(DoublePoints points, double max_error);

inline double QuantisationError(const Request& request) { return request.header.layout().step() / 2; }

}  // namespace facet::client
