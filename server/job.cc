#include "server/job.h"

#include "absl/strings/str_cat.h"

namespace facet::server {
namespace {

constexpr std::size_t kMaxFrameNameBytes = 1'024;

}  // namespace

absl::Status Job::Begin(const v1::FrameHeader& header, Time arrival, std::uint64_t max_points) {
  id_ = header.id();
  stamp_ns_ = header.stamp_ns();
  if (header.frame_name().size() > kMaxFrameNameBytes) {
    return absl::InvalidArgumentError(absl::StrCat("frame_name has ", header.frame_name().size(),
                                                   " bytes but must have at most ", kMaxFrameNameBytes));
  }
  frame_name_ = header.frame_name();
  if (header.points() > max_points) {
    return absl::ResourceExhaustedError(absl::StrCat("the frame has ", header.points(), " points, over the limit of ",
                                                     max_points, " (max-points, or what memory-budget holds)"));
  }
  if (!(header.deadline_ms() >= 0)) {
    return absl::InvalidArgumentError(absl::StrCat("deadline_ms is ", header.deadline_ms(), " but must be 0 or more"));
  }
  arrival_ = arrival;
  deadline_ms_ = header.deadline_ms();
  header_bytes_ = header.ByteSizeLong();
  has_given_labels_ = header.given_labels();
  newest_wins_ = header.newest_wins();
  compact_ = header.compact_answer();
  absl::Status status = FromProto(header, task_);
  point_bytes_ = points() * task_.frame.layout.stride;
  return status;
}

std::uint64_t Job::MemoryNeeded() const {
  constexpr std::uint64_t kBookkeeping = 4'096;
  const Outputs& outputs = task_.outputs;
  const std::uint64_t per_point =
      4 * has_given_labels_ + 4 * outputs.labels + 12 * outputs.normals + 12 * outputs.saliencies + outputs.words;
  return kBookkeeping + header_bytes_ + StagedBytes::MemoryFor(point_bytes_) + points() * per_point;
}

absl::Status Job::Append(std::uint64_t offset, std::string_view data) {
  if (offset != received_) {
    return absl::InvalidArgumentError(
        absl::StrCat("a chunk has offset ", offset, " but ", received_, " bytes of the frame came before it"));
  }
  if (data.size() > bytes_expected() - received_) {
    return absl::InvalidArgumentError(absl::StrCat("the frame has at least ", received_ + data.size(),
                                                   " bytes of data but its header declares ", bytes_expected()));
  }
  const std::size_t of_points = std::min<std::uint64_t>(data.size(), point_bytes_ - points_.size());
  try {
    points_.Append(data.substr(0, of_points));
    if (of_points < data.size()) {
      given_labels_.resize(points());  // Smaller than the points, which are all here.
      char* const end = reinterpret_cast<char*>(given_labels_.data()) + (received_ + of_points - point_bytes_);
      data.copy(end, data.size() - of_points, of_points);
    }
  } catch (const std::exception& error) {
    return absl::ResourceExhaustedError(absl::StrCat("there is no memory for the frame's data: ", error.what()));
  }
  received_ += data.size();
  return absl::OkStatus();
}

const Task& Job::Seal() {
  task_.frame.chunks = points_.Chunks();
  if (has_given_labels_) task_.frame.given_labels = given_labels_;
  return task_;
}

void Job::FreeData() {
  points_.Clear();
  given_labels_ = std::vector<std::int32_t>();
}

absl::Status Job::StillWanted() const {
  if (cancelled) return absl::CancelledError("the call ended");
  return deadline_ms_ > 0 && 1e3 * SecondsSince(arrival_) >= deadline_ms_ ? Expired() : absl::OkStatus();
}

void Job::Settle(Answer outcome) {
  FreeData();
  if (!outcome.status().ok()) claim.reset();
  v1::Answer& head = answer.emplace(std::move(outcome)).head();
  head.set_id(id_);
  head.set_stamp_ns(stamp_ns_);
  head.set_frame_name(frame_name_);
  if (queued) head.set_queue_wait_ms(1e3 * Seconds(started.value_or(Clock::now()) - *queued));
}

}  // namespace facet::server
