#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "client/lib/answer_reader.h"
#include "client/lib/reply.h"
#include "client/lib/request.h"
#include "client/lib/tracks.h"

namespace facet::client {

// A stream's frames from Send until their replies are taken: which to write next, which to write again after a call
// breaks, and which to give up. It does no I/O and no locking.
class Outbox {
 public:
  explicit Outbox(bool newest_wins) : newest_wins_(newest_wins) {}

  // Any `refusal` but OK is the reply, and the frame is not sent.
  std::uint64_t Add(Request request, absl::Status refusal);
  // The oldest frame's reply, once it has one.
  std::optional<Reply> Take();

  bool has_reply() const { return replies_.contains(next_to_take_); }
  bool all_taken() const { return next_to_take_ == next_id_; }
  std::size_t unanswered() const { return frames_.size(); }
  bool all_written() const;

  // False if nothing may be written yet.
  bool NextMessage(v1::StreamRequest& message);
  // Fails if the server broke the protocol.
  absl::Status OnMessage(v1::StreamResponse& message);
  void OnCallEnded(const absl::Status& status);

  // Drops the unwritten frames whose deadline has passed.
  void Expire();
  // Only between calls.
  void FailAll(const absl::Status& status);

 private:
  using Clock = std::chrono::steady_clock;

  struct Frame {
    Request request;
    Clock::time_point added = Clock::now();
    int sends = 0;
    bool on_call = false;

    absl::Duration age() const { return absl::FromChrono(Clock::now() - added); }
    double milliseconds_left() const { return request.header.deadline_ms() - absl::ToDoubleMilliseconds(age()); }
  };
  using Frames = std::map<std::uint64_t, Frame>;

  Frame* NextToStart();
  void Supersede();
  // Each returns the frame after.
  Frames::iterator Settle(Frames::iterator frame, Reply reply);
  Frames::iterator Drop(Frames::iterator frame, v1::Drop::Reason reason);

  const bool newest_wins_;
  Frames frames_;  // Unanswered, by id.
  std::map<std::uint64_t, Reply> replies_;
  std::uint64_t next_id_ = 1;
  std::uint64_t next_to_take_ = 1;
  TrackCarrier tracks_;

  Frame* upload_ = nullptr;
  std::size_t uploaded_ = 0;
  std::optional<AnswerReader> answer_;
  Frames::iterator answering_;
};

}  // namespace facet::client
