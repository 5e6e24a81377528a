#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "facet/v1/service.pb.h"

namespace facet::client {

// What became of one frame.
struct Reply {
  std::uint64_t id = 0;  // As Stream::Send returned it.
  std::int64_t stamp_ns = 0;
  std::string frame_name;

  absl::Status status;                            // OK if there is a result.
  v1::Drop::Reason drop = v1::Drop::UNSPECIFIED;  // If dropped, the status is ABORTED or DEADLINE_EXCEEDED.
  absl::Duration queue_wait;                      // In the server, for a worker.
  absl::Duration latency;                         // From the call that sent the frame to the answer's last byte.

  v1::Result result;
  // One entry per input point, in input order; empty unless asked for in the header's outputs.
  std::vector<std::int32_t> labels;
  std::vector<std::array<float, 3>> normals;
  std::vector<std::array<float, 3>> saliencies;  // Stick, plate, ball.
  std::vector<std::int8_t> words;
};

}  // namespace facet::client
