#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/result.h"
#include "facet/v1/service.pb.h"

namespace facet::server {

// Why a frame is dropped, as a status.
absl::Status Superseded();
absl::Status Expired();

// What became of a frame, ready to be cut into messages.
class Answer {
 public:
  // A drop if the status is one of the above, else an error.
  explicit Answer(const absl::Status& status);
  Answer(Result result, const std::string& backend, bool narrow_labels);

  const absl::Status& status() const { return status_; }
  // Its name in metrics and logs.
  const char* outcome() const;
  // The first message's, until NextMessage takes it.
  v1::Answer& head() { return head_; }

  // With up to `array_bytes` of the arrays.
  void NextMessage(std::size_t array_bytes, v1::StreamResponse& message);

 private:
  absl::Status status_;
  v1::Answer head_;
  bool head_sent_ = false;
  std::string serialised_result_;
  Result arrays_;
  std::size_t label_bytes_ = 0;
  std::size_t bytes_sent_ = 0;
};

}  // namespace facet::server
