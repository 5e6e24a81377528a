#include "core/segmenter.h"

namespace facet {

absl::StatusOr<std::vector<std::unique_ptr<Device>>> OpenGpus(std::size_t /*memory_budget*/) {
  return absl::FailedPreconditionError("this build has no CUDA support");
}

}  // namespace facet
