#pragma once

#include "core/segmenter.h"
#include "kernels/executor/executor.h"

namespace facet::FACET_BACKEND {

// Segmenter::Segment, on an executor.
absl::StatusOr<Result> Segment(Executor& executor, const Frame& frame, const Options& options, const Outputs& outputs,
                               const Checkpoint& checkpoint);

}  // namespace facet::FACET_BACKEND
