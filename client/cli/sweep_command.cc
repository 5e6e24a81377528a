// The two commands that segment one cloud over a range of settings: sweep and components.

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "client/cli/commands.h"

namespace facet::cli {
namespace {

struct Series {
  std::string file;
  FrameFlags frame;
  client::Connection connection;

  void Declare(Command& command) {
    command.Text({.name = "file", .value = "FILE", .help = "The cloud", .required = true}, file);
    AddFrameFlags(command, frame);
    AddConnectionFlags(command, connection);
    command.Group("Options");
    command.Remove("--refine");
    frame.header.mutable_options()->set_refine(false);
    frame.header.mutable_outputs()->set_no_labels(true);
  }

  std::vector<v1::Result> Results(const client::Client& client, client::Request request,
                                  const std::vector<v1::Options>& settings) const {
    const auto stream = client.OpenStream();
    for (const v1::Options& options : settings) {
      *request.header.mutable_options() = options;
      stream->Send(request);
    }
    stream->Close();
    std::vector<v1::Result> results;
    while (std::optional<client::Reply> reply = stream->Receive()) {
      MustSucceed(reply->status, file);
      results.push_back(std::move(reply->result));
    }
    return results;
  }
};

struct Sweep : Series {
  std::vector<double> words = {4, 8, 12, 16, 24};
  std::vector<double> thresholds = {15, 30, 60, 120, 240};

  ExitCode Run() const {
    std::vector<v1::Options> settings;
    for (const double count : words) {
      if (count < 1 || count > 1e6 || count != std::floor(count))
        throw Failure(kBadUsage, "--words must be whole numbers from 1");
      for (const double threshold : thresholds) {
        v1::Options& options = settings.emplace_back(frame.header.options());
        options.set_words(static_cast<std::uint32_t>(count));
        options.set_merge_threshold(threshold);
      }
    }
    const client::Request request = RequestFor(LoadCloud(file), frame);
    const std::vector<v1::Result> results = Results(Connect(connection), request, settings);

    const auto lowest = [&](auto score) {
      return &*std::ranges::min_element(results, {}, [=](const v1::Result& result) {
        return result.score().regions() > 0 ? (result.score().*score)() : HUGE_VAL;
      });
    };
    const v1::Result* lowest_nic = lowest(&v1::Score::nic);
    const v1::Result* lowest_aic = lowest(&v1::Score::aic);
    absl::PrintF("%5s %10s %6s %9s  %9s\n", "words", "threshold", "K", "S_NIC", "S_AIC");
    for (const v1::Result& result : results) {
      const v1::Score& score = result.score();
      const auto mark = [&](const v1::Result* best) { return &result == best && score.regions() > 0 ? '*' : ' '; };
      absl::PrintF("%5d %10g %6d %9.4f%c %9.4f%c\n", result.parameters().words(), result.parameters().merge_threshold(),
                   score.regions(), score.nic(), mark(lowest_nic), score.aic(), mark(lowest_aic));
    }
    std::puts(lowest_nic->score().regions() > 0 ? "* lowest"
                                                : "No setting gives a region, so there is nothing to score.");
    return kSuccess;
  }
};

struct Components : Series {
  std::vector<double> betas;

  // From a quarter of the beta that Facet measures to eight times it.
  std::vector<double> AroundMeasured(const client::Client& client, const client::Request& request) const {
    const double measured = Segment(client, request, file).result.parameters().beta();
    if (!(measured > 0)) throw Failure(kBadInput, file + ": too few points to measure a spacing; give --beta");
    std::vector<double> range;
    for (int half_octaves = -4; half_octaves <= 6; ++half_octaves)
      range.push_back(measured * std::exp2(half_octaves / 2.0));
    return range;
  }

  ExitCode Run() const {
    const client::Request request = RequestFor(LoadCloud(file), frame);
    const client::Client client = Connect(connection);
    std::vector<v1::Options> settings;
    for (const double beta : betas.empty() ? AroundMeasured(client, request) : betas) {
      settings.emplace_back(frame.header.options()).set_beta(beta);
    }
    const std::vector<v1::Result> results = Results(client, request, settings);
    absl::PrintF("%10s %11s %10s\n", "beta (m)", "components", "outliers");
    for (const v1::Result& result : results) {
      absl::PrintF("%10.4g %11d %10d\n", result.parameters().beta(), result.component_count(),
                   result.points().outliers());
    }
    return kSuccess;
  }
};

Action DeclareSweep(Command& command) {
  auto state = std::make_shared<Sweep>();
  state->Declare(command);
  command.Remove("--words");
  command.Remove("--merge-threshold");
  command.Numbers({"--words", "N,...", "Word counts (default 4,8,12,16,24)"},
                  [=](const auto& list) { state->words = list; });
  command.Numbers({"--merge-threshold", "K,...", "Merge thresholds (default 15,30,60,120,240)"},
                  [=](const auto& list) { state->thresholds = list; });
  return [state] { return state->Run(); };
}

Action DeclareComponents(Command& command) {
  auto state = std::make_shared<Components>();
  state->Declare(command);
  command.Remove("--beta");
  command.Numbers({"--beta", "METRES,...", "The values to try (default: 11 around the measured one)"},
                  [=](const auto& list) { state->betas = list; });
  return [state] { return state->Run(); };
}

const Subcommand kSweep("sweep", "Score the paper's stages over word counts and merge thresholds",
                        "  facet sweep scan.pcd\n  facet sweep scan.pcd --words 6,12 --merge-threshold 30,60,120",
                        DeclareSweep);
const Subcommand kComponents("components", "Count the outlier graph's components over a range of beta",
                             "  facet components scan.pcd\n  facet components scan.pcd --beta 0.01,0.02,0.05",
                             DeclareComponents);

}  // namespace
}  // namespace facet::cli
