#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/answer.h"
#include "server/buffer_budget.h"
#include "server/clock.h"
#include "server/convert.h"
#include "server/fair_queue.h"
#include "server/staging.h"

namespace facet::server {

// One frame, from its header to the last byte of its answer. Its session owns it, but for the task and the data
// while a worker has it.
class Job {
 public:
  Job(Share share, BlockPool& blocks) : share(std::move(share)), points_(blocks) {}

  // Checks a header that arrived at that time.
  absl::Status Begin(const v1::FrameHeader& header, Time arrival, std::uint64_t max_points);
  // The memory that the data and the answer's arrays will take.
  std::uint64_t MemoryNeeded() const;

  absl::Status Append(std::uint64_t offset, std::string_view data);
  std::uint64_t bytes_received() const { return received_; }
  std::uint64_t bytes_expected() const { return point_bytes_ + (has_given_labels_ ? 4 * points() : 0); }

  // Once all the data is in.
  const Task& Seal();
  void FreeData();

  std::uint64_t id() const { return id_; }
  std::uint64_t points() const { return task_.frame.points; }
  // For fair shares, in points. Even an empty frame takes a worker some time.
  std::uint64_t cost() const { return points() + 2'000; }
  bool newest_wins() const { return newest_wins_; }
  bool compact() const { return compact_; }
  // Not OK once the frame is cancelled or past its deadline.
  absl::Status StillWanted() const;

  // Keeps the answer, with the header's id, stamp and name, and the time spent in the queue.
  void Settle(Answer outcome);

  const Share share;
  std::unique_ptr<BufferBudget::Claim> claim;
  std::optional<Time> queued, started;
  std::atomic<bool> cancelled = false;
  std::function<void(Job&, Answer)> on_done;  // Called by the worker.
  std::optional<Answer> answer;

 private:
  std::uint64_t id_ = 0;
  std::int64_t stamp_ns_ = 0;
  std::string frame_name_;
  std::uint64_t header_bytes_ = 0;
  Time arrival_;
  double deadline_ms_ = 0;
  bool has_given_labels_ = false, newest_wins_ = false, compact_ = false;

  Task task_;
  std::uint64_t point_bytes_ = 0, received_ = 0;
  StagedBytes points_;
  std::vector<std::int32_t> given_labels_;
};

}  // namespace facet::server
