#pragma once

#include <string>

#include "absl/status/status.h"
#include "core/result.h"
#include "facet/v1/service.pb.h"

namespace facet::server {

// What a header asks of the pipeline.
struct Task {
  Frame frame;
  Options options;
  Outputs outputs;
};

// Fails, naming the field, unless the pipeline will accept the header.
absl::Status FromProto(const v1::FrameHeader& header, Task& task);

// All but the per-point arrays.
void ToProto(const Result& result, const std::string& backend, v1::Result& message);

}  // namespace facet::server
