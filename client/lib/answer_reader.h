#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "client/lib/reply.h"

namespace facet::client {

absl::Status StatusOf(v1::Drop::Reason reason);

// Joins the messages of one answer into a reply, checking them against the header that was sent.
class AnswerReader {
 public:
  AnswerReader(const v1::FrameHeader& header, v1::Answer answer);

  void Add(const v1::Arrays& arrays);
  // Fails if the server broke the protocol. The frame's own error is in the reply.
  absl::StatusOr<Reply> Finish() &&;

 private:
  template <class T>
  void Fill(std::vector<T>& array, std::size_t& filled, const std::string& bytes);
  absl::Status FinishResult();

  v1::Answer answer_;
  Reply reply_;
  std::string result_;
  std::size_t label_bytes_ = 0, normal_bytes_ = 0, saliency_bytes_ = 0, word_bytes_ = 0;
};

}  // namespace facet::client
