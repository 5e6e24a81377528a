#include "client/lib/exchange.h"

#include <grpcpp/completion_queue.h>

#include <algorithm>
#include <random>

#include "absl/time/clock.h"

namespace facet::client {
namespace {

constexpr int kMaxFailedCalls = 20;

// From 50 ms, doubling up to 1.6 s, and spread so that a fleet does not return all at once.
std::chrono::milliseconds BackOff(int failed_calls) {
  const unsigned longest = 50U << std::min(failed_calls - 1, 5);
  return std::chrono::milliseconds(longest / 2 + std::random_device()() % (longest / 2));
}

}  // namespace

// The completion-queue API, as the callback API of gRPC 1.51 can sleep for 100 ms after an idle second.
struct Exchange::Call {
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::StreamRequest, v1::StreamResponse>> stream;
  v1::StreamRequest request;    // Its address tags a write,
  v1::StreamResponse response;  // and this one's a read.
  bool writing = true;
  bool may_write = true;

  ~Call() {
    queue.Shutdown();
    void* tag;
    for (bool ok; queue.Next(&tag, &ok);) {
    }
  }
};

Exchange::Exchange(std::shared_ptr<Servers> servers, const StreamOptions& options)
    : servers_(std::move(servers)), options_(options), outbox_(options.newest_wins) {}

void Exchange::Run() {
  Lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return outbox_.unanswered() > 0 || closed_; });
    if (cancelled_) outbox_.FailAll(absl::CancelledError("the stream was destroyed"));
    if (outbox_.unanswered() == 0) return;
    if (failed_calls_ > 0) changed_.wait_for(lock, BackOff(failed_calls_), [&] { return cancelled_; });
    if (v1::Facet::Stub* const stub = AwaitServer(lock)) {
      const absl::Status status = Converse(*stub, lock);
      outbox_.OnCallEnded(status);
      // Calls that end before a frame is written count against no frame.
      if (++failed_calls_ > kMaxFailedCalls) outbox_.FailAll(status);
    }
    changed_.notify_all();
  }
}

v1::Facet::Stub* Exchange::AwaitServer(Lock& lock) {
  const absl::Time give_up = absl::Now() + servers_->reconnect_timeout();
  while (!cancelled_ && outbox_.unanswered() > 0) {
    lock.unlock();
    absl::StatusOr<v1::Facet::Stub*> stub = servers_->Pick();
    if (stub.ok() && *stub == nullptr && absl::Now() >= give_up) stub = servers_->WhyUnreachable();
    lock.lock();
    outbox_.Expire();
    if (!stub.ok()) outbox_.FailAll(stub.status());
    changed_.notify_all();
    if (stub.ok() && *stub != nullptr && !cancelled_) return *stub;
  }
  return nullptr;
}

absl::Status Exchange::Converse(v1::Facet::Stub& stub, Lock& lock) {
  Call call;
  servers_->Introduce(call.context);
  call.stream = stub.AsyncSegmentStream(&call.context, &call.queue, &call.request);
  call.stream->Read(&call.response, &call.response);
  call_ = &call;

  absl::Status fault;
  void* tag = nullptr;
  bool ok = false;
  for (bool reading = true; reading || call.writing;) {
    lock.unlock();
    call.queue.Next(&tag, &ok);
    lock.lock();
    const std::size_t unanswered = outbox_.unanswered();
    call.may_write &= ok;
    if (tag == &call.request) {
      call.writing = false;
    } else if (ok) {
      failed_calls_ = 0;
      if (fault.ok()) fault = outbox_.OnMessage(call.response);
      if (!fault.ok()) call.context.TryCancel();
      call.stream->Read(&call.response, &call.response);
    } else {
      reading = false;
    }
    Write();
    if (outbox_.unanswered() != unanswered) changed_.notify_all();
  }

  grpc::Status status;
  call.stream->Finish(&status, &status);
  lock.unlock();
  call.queue.Next(&tag, &ok);
  lock.lock();
  call_ = nullptr;
  if (!fault.ok()) return fault;
  return status.ok() ? absl::UnavailableError("the server ended the call") : FromGrpc(status);
}

void Exchange::Write() {
  if (call_ == nullptr || call_->writing || !call_->may_write) return;
  const bool has_message = outbox_.NextMessage(call_->request);
  const bool last = closed_ && outbox_.all_written();
  if (!has_message && !last) return;
  call_->writing = true;
  call_->may_write = !last;
  if (has_message) {
    grpc::WriteOptions options;
    call_->stream->Write(call_->request, last ? options.set_last_message() : options, &call_->request);
  } else {
    call_->stream->WritesDone(&call_->request);
  }
}

std::uint64_t Exchange::Send(Request request) {
  Lock lock(mutex_);
  const std::size_t window = std::max(options_.window, 1);
  changed_.wait(lock, [&] { return options_.newest_wins || closed_ || outbox_.unanswered() < window; });
  const std::uint64_t id = outbox_.Add(
      std::move(request), closed_ ? absl::FailedPreconditionError("the stream is closed") : absl::OkStatus());
  Write();
  if (call_ == nullptr || outbox_.has_reply()) changed_.notify_all();
  return id;
}

std::optional<Reply> Exchange::Receive(absl::Duration timeout) {
  Lock lock(mutex_);
  constexpr absl::Duration kForever = absl::Hours(24 * 365 * 100);  // Any longer overflows the clock.
  changed_.wait_for(lock, absl::ToChronoNanoseconds(std::clamp(timeout, absl::ZeroDuration(), kForever)),
                    [&] { return outbox_.has_reply() || (closed_ && outbox_.all_taken()); });
  std::optional<Reply> reply = outbox_.Take();
  if (closed_) changed_.notify_all();
  return reply;
}

void Exchange::Close() {
  const Lock lock(mutex_);
  closed_ = true;
  Write();
  changed_.notify_all();
}

void Exchange::Cancel() {
  const Lock lock(mutex_);
  closed_ = cancelled_ = true;
  if (call_ != nullptr) call_->context.TryCancel();
  changed_.notify_all();
}

}  // namespace facet::client
