#include "server/answer.h"

#include <algorithm>
#include <cstring>

#include "server/convert.h"

namespace facet::server {
namespace {

constexpr std::size_t kMaxInlineResultBytes = 1 << 20;

template <class T>
std::string_view BytesOf(const std::vector<T>& array) {
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof(T)};
}

// Packs the labels into the front of their own array.
template <class Narrow>
std::uint32_t NarrowTo(std::vector<std::int32_t>& labels) {
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const auto label = static_cast<Narrow>(labels[i]);
    std::memcpy(reinterpret_cast<char*>(labels.data()) + i * sizeof label, &label, sizeof label);
  }
  return sizeof(Narrow);
}

std::uint32_t Narrow(std::vector<std::int32_t>& labels) {
  const std::int32_t largest = labels.empty() ? 0 : std::ranges::max(labels);
  if (largest <= INT8_MAX) return NarrowTo<std::int8_t>(labels);
  return largest <= INT16_MAX ? NarrowTo<std::int16_t>(labels) : sizeof(std::int32_t);
}

}  // namespace

absl::Status Superseded() { return absl::AbortedError("the frame was dropped for a newer one"); }
absl::Status Expired() { return absl::DeadlineExceededError("the frame was dropped because its deadline passed"); }

Answer::Answer(const absl::Status& status) : status_(status) {
  if (status == Superseded() || status == Expired()) {
    head_.mutable_drop()->set_reason(status == Expired() ? v1::Drop::EXPIRED : v1::Drop::SUPERSEDED);
  } else {
    head_.mutable_error()->set_code(status.raw_code());
    head_.mutable_error()->set_message(std::string(status.message()));
  }
}

Answer::Answer(Result result, const std::string& backend, bool narrow_labels)
    : arrays_{.labels = std::move(result.labels),
              .normals = std::move(result.normals),
              .saliencies = std::move(result.saliencies),
              .words = std::move(result.words)} {
  ToProto(result, backend, *head_.mutable_result());
  if (head_.result().ByteSizeLong() > kMaxInlineResultBytes) {
    serialised_result_ = head_.result().SerializeAsString();
    head_.set_result_bytes(serialised_result_.size());
  }
  head_.set_label_bytes(narrow_labels ? Narrow(arrays_.labels) : sizeof(std::int32_t));
  label_bytes_ = arrays_.labels.size() * head_.label_bytes();
}

const char* Answer::outcome() const {
  switch (status_.code()) {
    case absl::StatusCode::kOk:
      return "ok";
    case absl::StatusCode::kAborted:
      return "superseded";
    case absl::StatusCode::kDeadlineExceeded:
      return status_ == Expired() ? "expired" : "stalled";
    case absl::StatusCode::kCancelled:
      return "cancelled";
    case absl::StatusCode::kInvalidArgument:
      return "invalid";
    case absl::StatusCode::kResourceExhausted:
      return "refused";
    default:
      return "failed";
  }
}

void Answer::NextMessage(std::size_t array_bytes, v1::StreamResponse& message) {
  message.clear_answer();
  if (!std::exchange(head_sent_, true)) *message.mutable_answer() = std::move(head_);

  // The arrays are sent as if joined end to end.
  v1::Arrays& arrays = *message.mutable_arrays();
  const std::size_t from = bytes_sent_, to = from + array_bytes;
  std::size_t start = 0;
  const auto add = [&](std::string_view bytes, std::string* field) {
    const auto within = [&](std::size_t place) { return std::clamp(place, start, start + bytes.size()) - start; };
    field->assign(bytes.substr(within(from), within(to) - within(from)));
    start += bytes.size();
  };
  add(serialised_result_, arrays.mutable_result());
  add(BytesOf(arrays_.labels).substr(0, label_bytes_), arrays.mutable_labels());
  add(BytesOf(arrays_.normals), arrays.mutable_normals());
  add(BytesOf(arrays_.saliencies), arrays.mutable_saliencies());
  add(BytesOf(arrays_.words), arrays.mutable_words());
  bytes_sent_ = to;
  message.set_last(to >= start);
}

}  // namespace facet::server
