#include "server/session.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "server/log.h"

namespace facet::server {

void Session::Open(absl::StatusOr<Share> share) {
  const std::lock_guard lock(mutex_);
  absl::Status status = share.status();
  if (status.ok() && !finished_) {
    share_ = *std::move(share);
    client_ = absl::StrCat(share_[0], " ", share_[1]);
    status = engine_.Join(shared_from_this());
    if (!status.ok()) Log(Level::kWarning, "call_refused", {{"client", client_}, {"message", status.ToString()}});
  }
  if (!status.ok()) GiveUp(status);
  Advance();
}

void Session::OnRead(const v1::StreamRequest& message) {
  const std::lock_guard lock(mutex_);
  reading_ = header_taken_ = false;
  message_ = &message;
  message_arrived_ = Clock::now();
  Advance();
}

void Session::OnReadsDone() {
  const std::lock_guard lock(mutex_);
  reads_done_ = true;
  Advance();
}

void Session::OnWritten() {
  const std::lock_guard lock(mutex_);
  writing_since_.reset();
  if (response_.last() && !answered_.empty()) answered_.pop_front();
  Advance();
}

void Session::OnDone(Job& job, Answer answer) {
  const std::lock_guard lock(mutex_);
  Settle(job, std::move(answer));
  Advance();
}

void Session::Drain(const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  if (!ending_) ending_ = status;
  Advance();
}

void Session::Abort(const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  GiveUp(status);
  Advance();
}

void Session::Tick() {
  const std::lock_guard lock(mutex_);
  const Settings& settings = engine_.settings;
  for (const auto& job : pending_) {
    if (job->answer || job->StillWanted().ok()) continue;
    if (job == upload_ || engine_.pool.Withdraw(*job)) Settle(*job, Answer(Expired()));
  }
  if (upload_ && reading_ && SecondsSince(upload_progressed_) > settings.upload_timeout) {
    Settle(*upload_, Answer(absl::DeadlineExceededError(absl::StrCat(
                         "the upload stalled at ", upload_->bytes_received(), " of ", upload_->bytes_expected(),
                         " bytes, past the limit of ", settings.upload_timeout, " s (upload-timeout)"))));
  }
  if (writing_since_ && SecondsSince(*writing_since_) > settings.unread_timeout) {
    const absl::Status status = absl::DeadlineExceededError(
        absl::StrCat("an answer went unread past the limit of ", settings.unread_timeout, " s (unread-timeout)"));
    if (!given_up_) Log(Level::kWarning, "call_cancelled", {{"client", client_}, {"message", status.ToString()}});
    GiveUp(status);
    CancelWrite();
  }
  if (!ending_ && settings.max_stream_age > 0 && SecondsSince(opened_) > settings.max_stream_age) {
    ending_ = absl::UnavailableError("the stream has reached its greatest age (max-stream-age); open another");
  }
  Advance();
}

// Does all that the last event made possible.
void Session::Advance() {
  if (finished_) return;
  if (!given_up_) {
    if (message_ != nullptr && Consume(*message_)) message_ = nullptr;
    if (message_ == nullptr && reads_done_) EndUploadShort();
    WriteNext();
  }
  const bool no_more_frames = ending_ || (reads_done_ && message_ == nullptr);
  if (no_more_frames && pending_.empty() && answered_.empty() && !writing_since_) {
    finished_ = true;
    engine_.Leave(*this);
    Finish(ending_.value_or(absl::OkStatus()));
  } else if (!given_up_ && message_ == nullptr && !reading_ && !reads_done_) {
    reading_ = true;
    StartRead();
  }
}

// False if the message must wait for room.
bool Session::Consume(const v1::StreamRequest& message) {
  if (message.has_header() && !header_taken_) {
    EndUploadShort();
    if (!Accept(message.header())) return false;
    header_taken_ = true;
  }
  if (upload_) {
    if (!upload_->claim->granted()) return false;
    Append(message);
  } else if (!skipping_ && !message.data().empty() && !ending_) {
    // No frame is left to take the blame.
    ending_ = absl::InvalidArgumentError("data came with no header, or after its frame was complete");
  }
  return true;
}

bool Session::Accept(const v1::FrameHeader& header) {
  skipping_ = true;
  if (ending_) return true;
  if (pending_.size() + answered_.size() >= engine_.settings.max_stream_frames) {
    if (header.newest_wins()) Supersede(nullptr);
    return false;
  }
  const auto job = pending_.emplace_back(std::make_shared<Job>(share_, engine_.blocks));
  absl::Status status = job->Begin(header, message_arrived_, engine_.max_points);
  if (status.ok() && job->MemoryNeeded() > engine_.budget.largest_claim()) {
    status = absl::ResourceExhaustedError(absl::StrCat("the frame and its answer need ", job->MemoryNeeded(),
                                                       " bytes, over the limit of ", engine_.budget.largest_claim(),
                                                       " (seven eighths of max-buffered-bytes)"));
  }
  if (!status.ok()) {
    Settle(*job, Answer(status));
    return true;
  }
  job->claim = engine_.budget.Request(client_, job->MemoryNeeded());
  if (job->newest_wins() && !job->claim->granted()) Supersede(job.get());
  upload_ = job;
  upload_milestone_ = 0;
  skipping_ = false;
  return true;
}

void Session::Append(const v1::StreamRequest& message) {
  const absl::Status status = upload_->Append(message.offset(), message.data());
  if (!status.ok()) return Settle(*upload_, Answer(status));

  // A trickle is not progress, or it could hold its claim on memory for ever.
  if (upload_->bytes_received() >= upload_milestone_) {
    upload_progressed_ = Clock::now();
    upload_milestone_ = upload_->bytes_received() + std::max<std::uint64_t>(16 << 10, upload_->bytes_expected() / 256);
  }
  if (upload_->bytes_received() < upload_->bytes_expected()) return;

  const std::shared_ptr<Job> job = std::move(upload_);
  job->queued = Clock::now();
  job->on_done = [weak = weak_from_this(), &metrics = engine_.metrics](Job& done, Answer answer) {
    if (const auto self = weak.lock()) return self->OnDone(done, std::move(answer));
    metrics.CountFrame(answer.outcome());
  };
  engine_.pool.Submit(job);
  if (job->newest_wins()) Supersede(job.get());  // After Submit, so that the stream keeps its turn.
}

void Session::EndUploadShort() {
  if (!upload_) return;
  Settle(*upload_, Answer(absl::InvalidArgumentError(absl::StrCat("the frame ended after ", upload_->bytes_received(),
                                                                  " bytes of data but its header declares ",
                                                                  upload_->bytes_expected()))));
}

// The notices jump the line, so that they do not fill the stream's room while an older frame runs.
void Session::Supersede(const Job* newest) {
  for (auto it = pending_.begin(); it != pending_.end();) {
    Job& job = **it;
    if (&job == newest || job.answer || !engine_.pool.Withdraw(job)) {
      ++it;
      continue;
    }
    Settle(job, Answer(Superseded()));
    answered_.push_back(*it);
    it = pending_.erase(it);
  }
}

void Session::Settle(Job& job, Answer answer) {
  engine_.metrics.CountFrame(answer.outcome());
  const bool is_error = answer.head().has_error() && !absl::IsCancelled(answer.status());
  if (const Level level = is_error ? Level::kWarning : Level::kDebug; IsLogged(level)) {
    Log(level, "frame",
        {{"client", client_},
         {"id", job.id()},
         {"points", job.points()},
         {"outcome", answer.outcome()},
         {"message", std::string(answer.status().message())}});
  }
  job.Settle(std::move(answer));
  if (&job == upload_.get()) {
    upload_ = nullptr;
    skipping_ = true;
  }
}

void Session::WriteNext() {
  for (; !pending_.empty() && pending_.front()->answer; pending_.pop_front()) answered_.push_back(pending_.front());
  if (writing_since_ || answered_.empty()) return;
  Job& job = *answered_.front();
  job.answer->NextMessage(array_bytes_, response_);  // NOLINT(bugprone-unchecked-optional-access)
  writing_since_ = Clock::now();
  StartWrite(response_, job.compact());
}

void Session::GiveUp(const absl::Status& status) {
  if (std::exchange(given_up_, true)) return;
  ending_ = status;
  for (const auto& job : pending_) {
    job->cancelled = true;
    if (job->answer) continue;
    if (job == upload_ || engine_.pool.Withdraw(*job)) Settle(*job, Answer(job->StillWanted()));
  }
  pending_.clear();
  answered_.clear();
}

}  // namespace facet::server
