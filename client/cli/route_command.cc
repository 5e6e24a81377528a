#include <algorithm>

#include "absl/strings/str_format.h"
#include "client/cli/segment_outputs.h"
#include "client/cli/summary.h"

namespace facet::cli {
namespace {

std::string Directions(const v1::Result& result) {
  const v1::Route& route = result.route();
  std::string text =
      absl::StrFormat("route: about %.4g %s\n", route.length(), v1::Options::Unit_Name(result.parameters().unit()));
  for (int i = 0; i < route.regions_size(); ++i) {
    const v1::Region& region = result.regions().at(static_cast<int>(route.regions(i)) - 1);
    const auto& points = i == 0 ? route.path() : route.crossings();
    const int first = 3 * std::max(i - 1, 0);
    absl::StrAppendFormat(&text, "  %s %.3f,%.3f,%.3f %s region %d (%s)\n", i == 0 ? "start at" : "cross at",
                          points.at(first), points.at(first + 1), points.at(first + 2), i == 0 ? "on" : "to",
                          region.id(), v1::Region::Kind_Name(region.kind()));
  }
  const auto& path = route.path();
  return text + absl::StrFormat("  end at   %.3f,%.3f,%.3f\n", path.at(path.size() - 3), path.at(path.size() - 2),
                                path.at(path.size() - 1));
}

struct RouteCommand {
  JobFlags files;
  FrameFlags frame;
  client::Connection connection;

  ExitCode Run() const {
    const std::vector<Job> jobs = PlanJobs(files);
    if (jobs.size() != 1)
      throw Failure(kBadUsage, absl::StrFormat("a route needs one cloud, but there are %d", jobs.size()));
    const Job& job = jobs[0];
    const formats::Cloud cloud = LoadCloud(job.input);
    client::Request request = RequestFor(cloud, frame);
    request.header.mutable_outputs()->set_no_labels(true);
    for (const Output& output : job.outputs) output.kind->ask(*request.header.mutable_outputs());
    const client::Reply reply = Segment(Connect(connection), std::move(request), job.input);
    for (const Output& output : job.outputs) output.kind->write(output.path, {job.input, cloud, reply, false});

    const v1::Result& result = reply.result;
    const bool stdout_taken =
        std::ranges::any_of(job.outputs, [](const Output& o) { return o.path == "-" || o.path == "/dev/stdout"; });
    const std::string text =
        Headline(job.input, result) + MapSummary(result) + (result.route().found() ? Directions(result) : "");
    std::fputs(text.c_str(), stdout_taken ? stderr : stdout);
    if (!result.route().found()) throw Failure(kNoRoute, "no route: " + result.route().reason());
    return kSuccess;
  }
};

Action DeclareRoute(Command& command) {
  auto state = std::make_shared<RouteCommand>();
  v1::RouteRequest* route = state->frame.header.mutable_options()->mutable_navigation()->mutable_route();
  command.Vector(
      {.name = "--from", .value = "X,Y,Z", .help = "A point on the ground or up to 2.5 m above it", .required = true},
      [=](const Vector3& v) { route->mutable_start()->Assign(v.begin(), v.end()); });
  command.Vector(
      {.name = "--to", .value = "X,Y,Z", .help = "Another, also in the cloud's coordinates", .required = true},
      [=](const Vector3& v) { route->mutable_goal()->Assign(v.begin(), v.end()); });
  AddJobFlags(command, state->files);
  AddFrameFlags(command, state->frame);
  AddConnectionFlags(command, state->connection);
  return [state] { return state->Run(); };
}

const Subcommand kRoute("route", "List the regions that a robot crosses between two points, or why it cannot",
                        "  facet route map.pcd --from 7,5,0 --to 14.5,4,0.8 --robot legged\n"
                        "  facet route scan.pcd --from 0,0,0 --to 3,-1,0 --robot-width 0.8 --html route.html",
                        DeclareRoute);

}  // namespace
}  // namespace facet::cli
