#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/engine.h"
#include "server/job.h"

namespace facet::server {

// The protocol of one call: it assembles frames from requests, hands them to the workers and writes each one's answer.
// It reads only while it has room for what it reads, which is how a sender is slowed down. A subclass moves the
// messages. Every public method may be called on any thread, by a caller that holds a reference to the session.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Engine& engine, std::size_t array_bytes_per_message)
      : engine_(engine), array_bytes_(array_bytes_per_message) {}
  virtual ~Session() = default;

  // Starts reading, or ends the call if `share` is an error or the engine refuses it.
  void Open(absl::StatusOr<Share> share);
  const std::string& client() const { return client_; }

  // The message must stay as it is until the next StartRead.
  void OnRead(const v1::StreamRequest& message);
  void OnReadsDone();
  void OnWritten();

  void Tick();
  // Accepts no more frames, and ends the call with this status once the accepted ones are answered.
  void Drain(const absl::Status& status);
  // Ends the call with this status, giving up its frames.
  void Abort(const absl::Status& status);

 protected:
  // These are called under the session's lock, and must not call back. At most one read and one write are under way.
  virtual void StartRead() = 0;
  virtual void StartWrite(v1::StreamResponse& message, bool compress) = 0;
  // Called once, with no write under way.
  virtual void Finish(const absl::Status& status) = 0;
  // Makes the write under way complete.
  virtual void CancelWrite() = 0;

 private:
  using Jobs = std::deque<std::shared_ptr<Job>>;

  void Advance();
  bool Consume(const v1::StreamRequest& message);
  bool Accept(const v1::FrameHeader& header);
  void Append(const v1::StreamRequest& message);
  void EndUploadShort();
  void Supersede(const Job* newest);
  void Settle(Job& job, Answer answer);
  void OnDone(Job& job, Answer answer);
  void WriteNext();
  void GiveUp(const absl::Status& status);

  Engine& engine_;
  const std::size_t array_bytes_;
  const Time opened_ = Clock::now();
  Share share_;
  std::string client_;

  std::mutex mutex_;
  const v1::StreamRequest* message_ = nullptr;  // Read, and waiting for room.
  bool header_taken_ = false;                   // Of message_.
  Time message_arrived_;
  bool reading_ = false, reads_done_ = false;

  Jobs pending_;                 // Accepted, in order, from the first that has no answer.
  std::shared_ptr<Job> upload_;  // The last of those, while its data arrives.
  bool skipping_ = false;        // The rest of a frame that was not accepted.
  Time upload_progressed_;
  std::uint64_t upload_milestone_ = 0;

  Jobs answered_;  // The first is being written.
  v1::StreamResponse response_;
  std::optional<Time> writing_since_;

  std::optional<absl::Status> ending_;
  bool given_up_ = false, finished_ = false;
};

}  // namespace facet::server
