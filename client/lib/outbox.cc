#include "client/lib/outbox.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "proto/wire.h"

namespace facet::client {
namespace {

// Once, and twice again: a frame that crashes its server takes no more than three replicas with it.
constexpr int kMaxSends = 3;

std::string_view LabelBytes(const Request& request) {
  return {reinterpret_cast<const char*>(request.given_labels.data()), request.given_labels.size_bytes()};
}

bool MayPassElsewhere(const absl::Status& status) {
  return !absl::IsUnauthenticated(status) && !absl::IsPermissionDenied(status) && !absl::IsUnimplemented(status) &&
         !absl::IsInvalidArgument(status) && !absl::IsDataLoss(status);
}

// The faults that the server could not pin on this frame, since they would break the call.
absl::Status Check(const Request& request) {
  if (!request.given_labels.empty() && request.given_labels.size() != request.header.points()) {
    return absl::InvalidArgumentError(
        absl::StrCat("there are ", request.given_labels.size(), " labels for ", request.header.points(), " points"));
  }
  const std::size_t stride = wire::StrideOf(request.header.layout());
  if (request.points.size() % stride != 0 || request.points.size() / stride != request.header.points()) {
    return absl::InvalidArgumentError(absl::StrCat("there are ", request.points.size(), " bytes for ",
                                                   request.header.points(), " points of ", stride, " bytes"));
  }
  if (request.header.ByteSizeLong() > wire::kMaxMessageBytes / 2) {
    return absl::InvalidArgumentError("the frame's header is over the limit of 2 MiB");
  }
  return absl::OkStatus();
}

}  // namespace

std::uint64_t Outbox::Add(Request request, absl::Status refusal) {
  const std::uint64_t id = next_id_++;
  request.header.set_id(id);
  request.header.set_given_labels(!request.given_labels.empty());
  request.header.set_newest_wins(newest_wins_);
  refusal.Update(Check(request));
  const auto frame = frames_.emplace(id, Frame{std::move(request)}).first;
  if (!refusal.ok()) Settle(frame, {.status = std::move(refusal)});
  Supersede();
  return id;
}

std::optional<Reply> Outbox::Take() {
  auto node = replies_.extract(next_to_take_);
  if (node.empty()) return std::nullopt;
  ++next_to_take_;
  return std::move(node.mapped());
}

bool Outbox::all_written() const {
  return upload_ == nullptr && std::ranges::all_of(frames_, [](const auto& entry) { return entry.second.on_call; });
}

Outbox::Frame* Outbox::NextToStart() {
  bool busy = false, tracking = false;
  for (auto& [id, frame] : frames_) {
    const bool tracked = TrackCarrier::IsTracked(frame.request.header);
    // A frame that was on a broken call goes alone, so that if it breaks this one too, no other takes the blame.
    if (!frame.on_call) return (busy && frame.sends > 0) || (tracking && tracked) ? nullptr : &frame;
    if (frame.sends > 1) return nullptr;
    busy = true;
    tracking |= tracked;
  }
  return nullptr;
}

bool Outbox::NextMessage(v1::StreamRequest& message) {
  message.clear_header();
  if (upload_ == nullptr) {
    Expire();
    upload_ = NextToStart();
    if (upload_ == nullptr) return false;
    uploaded_ = 0;
    upload_->on_call = true;
    ++upload_->sends;
    v1::FrameHeader& header = *message.mutable_header() = upload_->request.header;
    if (header.deadline_ms() > 0) header.set_deadline_ms(std::max(upload_->milliseconds_left(), 1e-3));
    tracks_.Attach(header);
  }
  const std::string_view points = upload_->request.points, labels = LabelBytes(upload_->request);
  const std::string_view chunk = uploaded_ < points.size()
                                     ? points.substr(uploaded_, wire::kChunkBytes)
                                     : labels.substr(uploaded_ - points.size(), wire::kChunkBytes);
  message.set_offset(uploaded_);
  message.mutable_data()->assign(chunk);
  uploaded_ += chunk.size();
  if (uploaded_ == points.size() + labels.size()) upload_ = nullptr;
  return true;
}

absl::Status Outbox::OnMessage(v1::StreamResponse& message) {
  if (message.has_answer() == answer_.has_value()) return absl::DataLossError("the server's answers are interleaved");
  if (message.has_answer()) {
    answering_ = frames_.find(message.answer().id());
    if (answering_ == frames_.end() || !answering_->second.on_call) {
      return absl::DataLossError("the server answered a frame that it was not sent");
    }
    answer_.emplace(answering_->second.request.header, std::move(*message.mutable_answer()));
  }
  answer_->Add(message.arrays());
  if (!message.last()) return absl::OkStatus();

  absl::StatusOr<Reply> reply = std::move(*answer_).Finish();
  answer_.reset();
  if (!reply.ok()) return reply.status();
  tracks_.Remember(reply->result);
  Settle(answering_, *std::move(reply));
  return absl::OkStatus();
}

void Outbox::OnCallEnded(const absl::Status& status) {
  upload_ = nullptr;
  answer_.reset();
  for (auto& [id, frame] : frames_) frame.on_call = false;
  if (!MayPassElsewhere(status)) return FailAll(status);
  Supersede();
  for (auto frame = frames_.begin(); frame != frames_.end();) {
    if (frame->second.sends < kMaxSends) {
      ++frame;
      continue;
    }
    const absl::StatusCode code = absl::IsResourceExhausted(status) ? status.code() : absl::StatusCode::kUnavailable;
    frame = Settle(frame, {.status = {code, absl::StrCat("no answer in ", kMaxSends, " tries: ", status.message())}});
  }
}

void Outbox::Supersede() {
  if (!newest_wins_) return;
  for (auto frame = frames_.begin(); frame != frames_.end();) {
    const bool newest = std::next(frame) == frames_.end();
    frame = newest || frame->second.on_call ? std::next(frame) : Drop(frame, v1::Drop::SUPERSEDED);
  }
}

void Outbox::Expire() {
  for (auto it = frames_.begin(); it != frames_.end();) {
    const Frame& frame = it->second;
    const bool expired = !frame.on_call && frame.request.header.deadline_ms() > 0 && frame.milliseconds_left() <= 0;
    it = expired ? Drop(it, v1::Drop::EXPIRED) : std::next(it);
  }
}

void Outbox::FailAll(const absl::Status& status) {
  while (!frames_.empty()) Settle(frames_.begin(), {.status = status});
}

Outbox::Frames::iterator Outbox::Drop(Frames::iterator frame, v1::Drop::Reason reason) {
  return Settle(frame, {.status = StatusOf(reason), .drop = reason});
}

Outbox::Frames::iterator Outbox::Settle(Frames::iterator frame, Reply reply) {
  const v1::FrameHeader& header = frame->second.request.header;
  reply.id = header.id();
  reply.stamp_ns = header.stamp_ns();
  reply.frame_name = header.frame_name();
  reply.latency = frame->second.age();
  replies_.emplace(frame->first, std::move(reply));
  if (upload_ == &frame->second) upload_ = nullptr;  // Refused by its header: the server skips what was sent.
  return frames_.erase(frame);
}

}  // namespace facet::client
