#include "client/lib/answer_reader.h"

#include <cstring>

namespace facet::client {
namespace {

// Spreads out the narrow labels that fill the front of the array, from the back so that none is overwritten unread.
template <class Narrow>
void Widen(std::vector<std::int32_t>& labels) {
  for (std::size_t i = labels.size(); i-- > 0;) {
    Narrow label;
    std::memcpy(&label, reinterpret_cast<const char*>(labels.data()) + i * sizeof label, sizeof label);
    labels[i] = label;  // NOLINT(bugprone-signed-char-misuse): labels are signed
  }
}

}  // namespace

absl::Status StatusOf(v1::Drop::Reason reason) {
  return reason == v1::Drop::EXPIRED ? absl::DeadlineExceededError("the frame was dropped because its deadline passed")
                                     : absl::AbortedError("the frame was dropped for a newer one");
}

AnswerReader::AnswerReader(const v1::FrameHeader& header, v1::Answer answer) : answer_(std::move(answer)) {
  if (answer_.has_drop() || answer_.has_error()) return;
  const v1::Outputs& outputs = header.outputs();
  if (!outputs.no_labels()) reply_.labels.resize(header.points());
  if (outputs.normals()) reply_.normals.resize(header.points());
  if (outputs.saliencies()) reply_.saliencies.resize(header.points());
  if (outputs.words()) reply_.words.resize(header.points());
}

template <class T>
void AnswerReader::Fill(std::vector<T>& array, std::size_t& filled, const std::string& bytes) {
  if (!bytes.empty() && filled + bytes.size() <= array.size() * sizeof(T)) {
    std::memcpy(reinterpret_cast<char*>(array.data()) + filled, bytes.data(), bytes.size());
  }
  filled += bytes.size();
}

void AnswerReader::Add(const v1::Arrays& arrays) {
  result_ += arrays.result();
  Fill(reply_.labels, label_bytes_, arrays.labels());
  Fill(reply_.normals, normal_bytes_, arrays.normals());
  Fill(reply_.saliencies, saliency_bytes_, arrays.saliencies());
  Fill(reply_.words, word_bytes_, arrays.words());
}

absl::StatusOr<Reply> AnswerReader::Finish() && {
  reply_.queue_wait = absl::Milliseconds(answer_.queue_wait_ms());
  if (answer_.has_drop()) {
    reply_.drop = answer_.drop().reason();
    reply_.status = StatusOf(reply_.drop);
  } else if (answer_.has_error() && answer_.error().code() != 0) {
    reply_.status = absl::Status(static_cast<absl::StatusCode>(answer_.error().code()), answer_.error().message());
  } else if (const absl::Status status = FinishResult(); !status.ok()) {
    return status;
  }
  return std::move(reply_);
}

absl::Status AnswerReader::FinishResult() {
  if (answer_.has_result()) {
    reply_.result = std::move(*answer_.mutable_result());
  } else if (result_.empty() || result_.size() != answer_.result_bytes() || !reply_.result.ParseFromString(result_)) {
    return absl::DataLossError("the server's answer has no readable result");
  }
  const std::size_t width = answer_.label_bytes();
  if ((width != 1 && width != 2 && width != 4) || label_bytes_ != reply_.labels.size() * width ||
      normal_bytes_ != reply_.normals.size() * sizeof(reply_.normals[0]) ||
      saliency_bytes_ != reply_.saliencies.size() * sizeof(reply_.saliencies[0]) ||
      word_bytes_ != reply_.words.size()) {
    return absl::DataLossError("the server's answer does not have one entry a point");
  }
  if (width == 1) Widen<std::int8_t>(reply_.labels);
  if (width == 2) Widen<std::int16_t>(reply_.labels);
  return absl::OkStatus();
}

}  // namespace facet::client
