#include "client/cli/commands.h"

#include <google/protobuf/util/json_util.h>
#include <sys/stat.h>

#include <set>

#include "client/formats/output_file.h"
#include "client/formats/read.h"

namespace facet::cli {
namespace {

template <class T>
absl::StatusOr<client::Request> Quantise(const formats::Cloud& cloud, double max_error) {
  std::vector<std::array<T, 3>> points(cloud.points);
  formats::Interleave({cloud.fields.begin(), cloud.fields.begin() + 3}, 0, cloud.points,
                      reinterpret_cast<char*>(points.data()));
  return client::Quantise(points, max_error);
}

client::Request Pack(const formats::Cloud& cloud, const FrameFlags& frame) {
  const bool doubles = cloud.fields[0].type == formats::Scalar::kFloat64;
  if (frame.quantise) {
    const double max_error = frame.max_error * std::array{1, 100, 1000}[frame.header.options().unit()];
    client::Request request =
        Must(doubles ? Quantise<double>(cloud, max_error) : Quantise<float>(cloud, max_error), kBadInput);
    request.header.set_compact_answer(true);
    return request;
  }
  const formats::Bytes positions = cloud.PackedPositions();
  client::Request request{.points = positions.view, .owner = positions.owner};
  request.header.set_points(cloud.points);
  request.header.mutable_layout()->set_scalar(doubles ? v1::PointLayout::FLOAT64 : v1::PointLayout::FLOAT32);
  return request;
}

// The same for every name and link of one file; empty unless it is a regular file.
std::optional<std::pair<dev_t, ino_t>> Identity(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

client::Client Connect(const client::Connection& connection) {
  if (!connection.address.empty() && !connection.private_server_flags.empty()) {
    throw Failure(kBadUsage, "--backend is for the private server, and cannot go with --server");
  }
  return Must(client::Client::Connect(connection), kNoServer);
}

formats::Cloud LoadCloud(const std::string& path) {
  formats::Cloud cloud = Must(formats::ReadCloud(path), kBadInput);
  for (std::string note : cloud.notes) Complain(note.insert(0, path + ": "));
  return cloud;
}

client::Request RequestFor(const formats::Cloud& cloud, const FrameFlags& frame) {
  client::Request request = Pack(cloud, frame);
  request.header.MergeFrom(frame.header);
  if (const auto viewpoint = cloud.Viewpoint(); viewpoint && request.header.viewpoint().empty()) {
    request.header.mutable_viewpoint()->Assign(viewpoint->begin(), viewpoint->end());
  }
  return request;
}

void MustSucceed(const absl::Status& status, const std::string& path) {
  if (status.ok()) return;
  const bool of_the_frame =
      absl::IsInvalidArgument(status) || absl::IsResourceExhausted(status) || absl::IsDeadlineExceeded(status);
  throw Failure(of_the_frame ? kBadInput : kNoServer, path + ": " + std::string(status.message()));
}

client::Reply Segment(const client::Client& client, client::Request request, const std::string& path) {
  absl::StatusOr<client::Reply> reply = client.Segment(std::move(request));
  MustSucceed(reply.status(), path);
  return *std::move(reply);
}

std::string ToJson(const google::protobuf::Message& message, bool indented) {
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = indented;
  options.preserve_proto_field_names = true;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = true;
#else
  options.always_print_primitive_fields = true;
#endif
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw Failure(kCannotWrite, status.ToString());
  return json;
}

void WriteOutput(const std::string& path, std::string_view bytes) {
  Must(formats::WriteFile(path, bytes), kCannotWrite);
}

void CheckOutputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  std::set<std::pair<dev_t, ino_t>> read;
  for (const std::string& input : inputs) {
    if (const auto identity = Identity(input)) read.insert(*identity);
  }
  std::set<std::filesystem::path> written;
  for (const std::string& output : outputs) {
    if (output.empty() || std::filesystem::is_other(output)) continue;
    if (const auto identity = Identity(output); identity && read.contains(*identity)) {
      throw Failure(kBadUsage, output + " is an input, and is never replaced; choose another name");
    }
    const std::filesystem::path place = std::filesystem::weakly_canonical(std::filesystem::absolute(output));
    if (!written.insert(place).second) throw Failure(kBadUsage, "two outputs would be written to " + output);
    if (!std::filesystem::is_directory(place.parent_path())) {
      throw Failure(kCannotWrite, "cannot write " + output + ": its folder does not exist");
    }
  }
}

}  // namespace facet::cli
