#pragma once

#include <algorithm>
#include <numeric>

#include "core/segmenter.h"
#include "kernels/executor/executor.h"

namespace facet::FACET_BACKEND {

// Thrown from StageClock when a checkpoint stops the frame.
struct Stopped {
  absl::Status status;
};

// Times the stages on the executor's own clock, and gives the caller a chance to stop the frame after each.
class StageClock {
 public:
  StageClock(Executor& executor, const Checkpoint& checkpoint) : executor_(executor), checkpoint_(checkpoint) {
    executor_.MarkTime();
  }

  void EndStage(const char* stage) {
    executor_.MarkTime();
    stages_.push_back(stage);
    if (absl::Status status = checkpoint_ ? checkpoint_() : absl::OkStatus(); !status.ok()) throw Stopped{status};
  }

  // The stages' times, a repeated stage's summed, and the total.
  std::vector<StageTime> Finish() {
    const std::vector<double> laps = executor_.MillisecondsBetweenMarks();
    std::vector<StageTime> times;
    for (std::size_t lap = 0; lap < laps.size(); ++lap) {
      auto time = std::ranges::find(times, stages_[lap], &StageTime::stage);
      if (time == times.end()) time = times.insert(time, {stages_[lap]});
      time->milliseconds += laps[lap];
    }
    times.push_back({"total", std::reduce(laps.begin(), laps.end())});
    return times;
  }

 private:
  Executor& executor_;
  const Checkpoint& checkpoint_;
  std::vector<const char*> stages_;
};

}  // namespace facet::FACET_BACKEND
