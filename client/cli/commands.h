#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/cli/command.h"
#include "client/formats/cloud.h"
#include "client/lib/client.h"

// What the subcommands share. Each function throws Failure. evaluate_command.cc is a short example.
namespace facet::cli {

// How a cloud is to be sent and segmented.
struct FrameFlags {
  v1::FrameHeader header;
  bool quantise = false;
  double max_error = 0.005;  // Metres.
};

void AddConnectionFlags(Command& command, client::Connection& connection);
// A flag for each field of Options, the viewpoint and the up direction, and the encoding.
void AddFrameFlags(Command& command, FrameFlags& frame);

client::Client Connect(const client::Connection& connection);

// Prints the reader's notes too.
formats::Cloud LoadCloud(const std::string& path);
// The request shares the cloud's memory. The file's viewpoint serves unless the flags give one.
client::Request RequestFor(const formats::Cloud& cloud, const FrameFlags& frame);
// Returns if the status of a frame, read from `path`, is OK.
void MustSucceed(const absl::Status& status, const std::string& path);
client::Reply Segment(const client::Client& client, client::Request request, const std::string& path);

// With every field, under its name in the .proto file.
std::string ToJson(const google::protobuf::Message& message, bool indented = true);
// Atomically; "-" is standard output.
void WriteOutput(const std::string& path, std::string_view bytes);
// Call before any work. Refuses an output that is one of the inputs, is named twice or has no folder. Skips empty
// names.
void CheckOutputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

}  // namespace facet::cli
