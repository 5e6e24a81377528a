#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <memory_resource>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/frame.h"
#include "core/options.h"
#include "core/result.h"

namespace facet {

// Called between stages. Any status but OK stops the frame and is returned as its error.
using Checkpoint = std::function<absl::Status()>;

// Runs the pipeline on one back end, one frame at a time, reusing its buffers.
class Segmenter {
 public:
  virtual ~Segmenter() = default;

  // Fails with INVALID_ARGUMENT for a bad frame or option, RESOURCE_EXHAUSTED when memory runs out, and INTERNAL
  // when the device is lost. Only after INTERNAL is the segmenter of no further use.
  virtual absl::StatusOr<Result> Segment(const Frame& frame, const Options& options = {}, const Outputs& outputs = {},
                                         const Checkpoint& checkpoint = {}) = 0;

  // Gives back the buffers that a run of large frames left, as the next small frame would.
  virtual void Trim() {}
};

// For sizing limits: the working memory a point needs in a cloud that cannot be thinned, six times that of a scan.
// Options that prevent all thinning can need more, and the frame then fails if the budget runs out.
inline constexpr std::size_t kWorkingBytesPerPoint = 600;

// A processor and the memory budget that its segmenters share. Safe to use from any thread; it must outlive them.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string backend() const = 0;  // "cpu" or "cuda".
  virtual std::string name() const = 0;
  virtual std::size_t memory_budget() const = 0;
  virtual std::size_t memory_in_use() const = 0;

  // Where to keep a frame's chunks as they arrive so that they reach the processor soonest: pinned memory for a GPU.
  // Any device's staging memory serves every device of the same back end. Taking or freeing a GPU's may wait for its
  // work, so do both seldom, and under no lock.
  virtual std::pmr::memory_resource* staging() = 0;

  virtual absl::StatusOr<std::unique_ptr<Segmenter>> NewSegmenter() = 0;
};

// A budget of 0 is most of the memory that the device has. CPU segmenters share `threads` threads; 0 is every core.
std::unique_ptr<Device> OpenCpu(std::size_t memory_budget = 0, int threads = 0);

// Every usable GPU, or why there is none.
absl::StatusOr<std::vector<std::unique_ptr<Device>>> OpenGpus(std::size_t memory_budget = 0);

}  // namespace facet
