#include "absl/strings/str_format.h"
#include "client/cli/commands.h"
#include "client/formats/read.h"

namespace facet::cli {
namespace {

struct Evaluate {
  std::string file;
  std::string labels_file;
  std::string json_file;
  FrameFlags frame;
  client::Connection connection;

  ExitCode Run() const {
    CheckOutputs({json_file}, {file, labels_file});
    const formats::Cloud cloud = LoadCloud(file);
    const std::vector<std::int32_t> labels = Must(formats::ReadLabels(labels_file), kBadInput);
    if (labels.size() != cloud.points) {
      throw Failure(kBadInput, absl::StrFormat("%s has %d labels, but %s has %d points", labels_file, labels.size(),
                                               file, cloud.points));
    }
    client::Request request = RequestFor(cloud, frame);
    request.given_labels = labels;
    request.header.mutable_outputs()->set_no_labels(true);
    const v1::Result result = Segment(Connect(connection), std::move(request), file).result;

    if (!json_file.empty()) WriteOutput(json_file, ToJson(result));
    FILE* out = json_file == "-" ? stderr : stdout;
    const v1::Score& score = result.score();
    absl::FPrintF(out, "K %d  S_NIC %.4f  S_AIC %.4f  (standard error %.4f, over %d samples; lower is better)\n",
                  score.regions(), score.nic(), score.aic(), score.standard_error(), score.samples());
    for (const std::string& note : result.notes()) absl::FPrintF(out, "note: %s\n", Printable(note));
    return kSuccess;
  }
};

Action DeclareEvaluate(Command& command) {
  auto state = std::make_shared<Evaluate>();
  command.Text({.name = "file", .value = "FILE", .help = "The cloud", .required = true}, state->file);
  command.Text(
      {.name = "--labels", .value = "F.txt", .help = "One label a point; 1 or more is a region", .required = true},
      state->labels_file);
  command.Text({"--json", "F.json", "Write the score and the regions that the labels make"}, state->json_file);
  AddFrameFlags(command, state->frame);
  AddConnectionFlags(command, state->connection);
  return [state] { return state->Run(); };
}

const Subcommand kEvaluate("evaluate", "Score anyone's labels by S_NIC and S_AIC",
                           "  facet evaluate scan.pcd --labels ransac.txt", DeclareEvaluate);

}  // namespace
}  // namespace facet::cli
