#pragma once

#include <chrono>

#include "core/segmenter.h"

namespace facet {

// Thrown from StageClock when a checkpoint stops the frame.
struct Stopped {
  absl::Status status;
};

// Times the stages and gives the caller a chance to stop the frame after each.
class StageClock {
 public:
  explicit StageClock(const Checkpoint& checkpoint) : checkpoint_(checkpoint) {}

  void EndStage(const char* stage);
  // The stages' times, a repeated stage's summed, and the total.
  std::vector<StageTime> Finish();

 private:
  using Clock = std::chrono::steady_clock;

  const Checkpoint& checkpoint_;
  Clock::time_point start_ = Clock::now(), last_ = start_;
  std::vector<StageTime> times_;
};

// What a frame's survey found, in the cloud's unit. All zero for an empty cloud.
struct Measured {
  double beta = 0, sample_spacing = 0, scale = 0, noise = 0;
  bool scanned_from_origin = false;
};

Parameters ParametersUsed(const Frame& frame, const Options& options, const Measured& measured);

// Says why a result has no regions, if it has none.
void ExplainIfEmpty(Result& result);

}  // namespace facet
