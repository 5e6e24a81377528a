// Sessions on gRPC's completion-queue API. Its callback API, in 1.51, can sleep for 100 ms after an idle second.
#include "server/calls.h"

#include <atomic>
#include <functional>

#include "absl/strings/str_cat.h"
#include "server/log.h"
#include "server/session.h"

#ifdef FACET_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace facet::server {
namespace {

// Every tag is one of these. It holds a reference to its call, which so lives until gRPC has finished with it.
using Handler = std::function<void(bool ok)>;

// The queue orders the making of a tag before its handling, inside a library that ThreadSanitizer cannot see into.
Handler* NewTag(Handler handler) {
  auto* const tag = new Handler(std::move(handler));
#ifdef FACET_TSAN
  __tsan_release(tag);
#endif
  return tag;
}

std::unique_ptr<Handler> TakeTag(void* tag) {
#ifdef FACET_TSAN
  __tsan_acquire(tag);
#endif
  return std::unique_ptr<Handler>(static_cast<Handler*>(tag));
}

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

absl::StatusOr<Share> Identify(const Endpoint& endpoint, const grpc::ServerContext& context) {
  absl::StatusOr<Share> share = endpoint.access.Identify(context);
  if (!share.ok()) {
    endpoint.engine.metrics.CountRefusedCall("token");
    Log(Level::kWarning, "call_refused", {{"client", context.peer()}, {"message", share.status().ToString()}});
  }
  return share;
}

// What the two ways to segment have in common.
class SegmentCall : public Session {
 public:
  template <class Call>
  static void Await(const Endpoint& endpoint) {
    const std::shared_ptr<SegmentCall> call = std::make_shared<Call>(endpoint);
    Handler* const done = call->Tag([call](bool) { call->Abort(absl::CancelledError("the call ended")); });
    call->context_.AsyncNotifyWhenDone(done);
    call->Request(call->Tag([call, done](bool ok) {
      if (!ok) return delete done;  // gRPC never hands back the tag of a call that did not start.
      Await<Call>(call->endpoint_);
      call->Start(Identify(call->endpoint_, call->context_));
    }));
  }

 protected:
  SegmentCall(const Endpoint& endpoint, std::size_t array_bytes)
      : Session(endpoint.engine, array_bytes), endpoint_(endpoint) {}

  virtual void Request(Handler* tag) = 0;
  virtual void Start(absl::StatusOr<Share> share) = 0;
  void CancelWrite() override { context_.TryCancel(); }

  Handler* Tag(Handler handler = [](bool) {}) {
    return NewTag([self = shared_from_this(), handler = std::move(handler)](bool ok) { handler(ok); });
  }
  Handler* WriteTag() {
    return Tag([this](bool ok) {
      if (!ok) Abort(absl::CancelledError("the call ended"));
      OnWritten();
    });
  }

  const Endpoint endpoint_;
  grpc::ServerContext context_;
  v1::StreamRequest request_;
};

class StreamCall : public SegmentCall {
 public:
  explicit StreamCall(const Endpoint& endpoint) : SegmentCall(endpoint, wire::kChunkBytes) {}

 private:
  void Request(Handler* tag) override {
    endpoint_.service.RequestSegmentStream(&context_, &stream_, &endpoint_.queue, &endpoint_.queue, tag);
  }
  void Start(absl::StatusOr<Share> share) override {
    static std::atomic<std::uint64_t> streams = 0;
    if (share.ok()) share->back() = absl::StrCat(++streams);
    context_.set_compression_level(GRPC_COMPRESS_LEVEL_LOW);  // Each message may opt out.
    Open(std::move(share));
  }
  void StartRead() override {
    stream_.Read(&request_, Tag([this](bool ok) { ok ? OnRead(request_) : OnReadsDone(); }));
  }
  void StartWrite(v1::StreamResponse& message, bool compress) override {
    grpc::WriteOptions options;
    stream_.Write(message, compress ? options : options.set_no_compression(), WriteTag());
  }
  void Finish(const absl::Status& status) override { stream_.Finish(ToGrpc(status), Tag()); }

  grpc::ServerAsyncReaderWriter<v1::StreamResponse, v1::StreamRequest> stream_{&context_};
};

// A session of one message each way.
class UnaryCall : public SegmentCall {
 public:
  explicit UnaryCall(const Endpoint& endpoint) : SegmentCall(endpoint, wire::kMaxMessageBytes) {}

 private:
  void Request(Handler* tag) override {
    endpoint_.service.RequestSegment(&context_, &unary_, &responder_, &endpoint_.queue, &endpoint_.queue, tag);
  }
  void Start(absl::StatusOr<Share> share) override {
    request_.mutable_header()->Swap(unary_.mutable_header());
    request_.mutable_data()->swap(*unary_.mutable_data());
    Open(std::move(share));
    OnRead(request_);
    OnReadsDone();
  }
  void StartRead() override {}
  void StartWrite(v1::StreamResponse& message, bool compress) override {
    v1::SegmentResponse response;
    const grpc::Status status = Respond(message, response);
    message.set_last(true);
    responded_ = true;
    if (!status.ok()) return responder_.FinishWithError(status, WriteTag());
    if (compress) context_.set_compression_level(GRPC_COMPRESS_LEVEL_LOW);
    responder_.Finish(response, status, WriteTag());
  }
  void Finish(const absl::Status& status) override {
    if (!responded_) responder_.FinishWithError(ToGrpc(status), Tag());
  }

  static grpc::Status Respond(v1::StreamResponse& message, v1::SegmentResponse& response) {
    v1::Answer& answer = *response.mutable_answer() = std::move(*message.mutable_answer());
    v1::Arrays& arrays = *response.mutable_arrays() = std::move(*message.mutable_arrays());
    if (answer.has_drop()) return ToGrpc(Expired());
    if (answer.has_error()) return {static_cast<grpc::StatusCode>(answer.error().code()), answer.error().message()};
    if (message.last() && answer.has_result_bytes()) {
      if (answer.mutable_result()->ParseFromString(arrays.result())) arrays.clear_result();
    }
    if (message.last() && response.ByteSizeLong() <= wire::kMaxMessageBytes) return grpc::Status::OK;
    return {grpc::StatusCode::RESOURCE_EXHAUSTED, "the answer is over the limit of 4 MiB; use SegmentStream"};
  }

  v1::SegmentRequest unary_;
  grpc::ServerAsyncResponseWriter<v1::SegmentResponse> responder_{&context_};
  bool responded_ = false;
};

void AwaitStatusCall(const Endpoint& endpoint) {
  struct Call {
    grpc::ServerContext context;
    v1::StatusRequest request;
    grpc::ServerAsyncResponseWriter<v1::ServerStatus> responder{&context};
  };
  const auto call = std::make_shared<Call>();
  auto* const arrived = NewTag([call, endpoint](bool ok) {
    if (!ok) return;
    AwaitStatusCall(endpoint);
    call->responder.Finish(endpoint.engine.Status(), ToGrpc(Identify(endpoint, call->context).status()),
                           NewTag([call](bool) {}));
  });
  endpoint.service.RequestGetStatus(&call->context, &call->request, &call->responder, &endpoint.queue, &endpoint.queue,
                                    arrived);
}

}  // namespace

void AwaitCalls(const Endpoint& endpoint) {
  SegmentCall::Await<StreamCall>(endpoint);
  SegmentCall::Await<UnaryCall>(endpoint);
  AwaitStatusCall(endpoint);
}

void HandleEvents(grpc::ServerCompletionQueue& queue) {
  void* tag = nullptr;
  for (bool ok = false; queue.Next(&tag, &ok);) (*TakeTag(tag))(ok);
}

}  // namespace facet::server
