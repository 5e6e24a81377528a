#include <google/protobuf/struct.pb.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "client/cli/bench_load.h"
#include "client/cli/commands.h"
#include "sim/scan.h"
#include "sim/worlds.h"

namespace facet::cli {
namespace {

constexpr std::uint32_t kMaxRobots = 1'000;
constexpr std::uint32_t kMaxPoints = 100'000'000;
constexpr int kWarmUpFrames = 2;

enum class Sensor { kSpin, kDepth, kMap };

// Of about that many points; 0 is the sensor's usual number.
sim::Scan Simulate(Sensor sensor, std::uint32_t points, std::uint64_t seed) {
  const sim::World room = sim::FurnishedRoom(seed);
  if (sensor == Sensor::kMap) return sim::RegisteredMap(room, {.points = points > 0 ? points : 1'000'000}, seed);
  sim::Sensor rays = sensor == Sensor::kSpin ? sim::SpinningLidar() : sim::DepthCamera();
  if (points > 0) {
    rays.rows = std::max(2, static_cast<int>(std::sqrt(1.0 * points * rays.rows / rays.columns)));
    rays.columns = std::max<int>(2, points / rays.rows);
    rays.clumps = std::min<int>(rays.clumps, points / 10'000);
  }
  return sim::Capture(room, rays, seed);
}

// By nearest rank.
double Percentile(std::vector<double> values, double percent) {
  const auto rank = values.begin() + std::max<std::ptrdiff_t>(std::ceil(values.size() * percent / 100) - 1, 0);
  std::ranges::nth_element(values, rank);
  return *rank;
}

struct Report {
  std::vector<Tally> robots;
  Tally all;
  std::uint64_t points = 0;
  double seconds = 0;

  void Print(FILE* out) const {
    absl::FPrintF(out, "%d frames of %d points from %d robots in %.1f s: %d results, %d dropped, %d failed\n", all.sent,
                  points, robots.size(), seconds, all.results, all.dropped, all.failed);
    const auto [fewest, most] = std::ranges::minmax_element(robots, {}, &Tally::results);
    absl::FPrintF(out, "  throughput: %.1f results/s, %.2f M points/s; %d to %d results a robot\n",
                  all.results / seconds, all.results * points / seconds / 1e6, fewest->results, most->results);
    if (all.results == 0) return;
    absl::FPrintF(out, "  %-10s %9s %9s %9s\n", "ms", "p50", "p99", "max");
    for (const char* name : {"latency", "queue", "pipeline", "transport"}) {
      const std::vector<double>& times = all.milliseconds.at(name);
      absl::FPrintF(out, "  %-10s %9.2f %9.2f %9.2f\n", name, Percentile(times, 50), Percentile(times, 99),
                    Percentile(times, 100));
    }
  }

  google::protobuf::Struct ToStruct() const {
    google::protobuf::Struct json;
    auto& fields = *json.mutable_fields();
    for (const auto& [name, count] :
         {std::pair("points", points), std::pair("sent", all.sent), std::pair("results", all.results),
          std::pair("dropped", all.dropped), std::pair("failed", all.failed)}) {
      fields[name].set_number_value(count);
    }
    fields["seconds"].set_number_value(seconds);
    fields["results_per_second"].set_number_value(all.results / seconds);
    for (const Tally& robot : robots) {
      fields["results_by_robot"].mutable_list_value()->add_values()->set_number_value(robot.results);
    }
    const auto set = [&](const std::string& object, const std::string& name, double value) {
      (*fields[object].mutable_struct_value()->mutable_fields())[name].set_number_value(value);
    };
    for (const auto& [name, times] : all.milliseconds) {
      set(name + "_ms", "min", Percentile(times, 0));
      set(name + "_ms", "p50", Percentile(times, 50));
      set(name + "_ms", "p99", Percentile(times, 99));
      set(name + "_ms", "max", Percentile(times, 100));
    }
    for (const auto& [stage, times] : all.stage_milliseconds) set("stages_ms", stage, Percentile(times, 50));
    return json;
  }
};

struct Bench {
  std::string file;
  std::string json_file;
  std::string reference;
  Sensor sensor = Sensor::kSpin;
  std::uint32_t points = 0;
  std::optional<std::uint32_t> robots, concurrency, frames;
  std::optional<double> rate, seconds;
  bool newest_wins = false;
  FrameFlags frame;
  client::Connection connection;

  LoadPlan Plan() const {
    if (concurrency && (robots || rate)) throw Failure(kBadUsage, "--concurrency cannot go with --robots or --rate");
    const std::uint32_t count = robots.value_or(concurrency.value_or(1));
    if (count < 1 || count > kMaxRobots) {
      throw Failure(kBadUsage, absl::StrCat("--robots and --concurrency must be from 1 to ", kMaxRobots));
    }
    if (points > kMaxPoints) throw Failure(kBadUsage, absl::StrCat("--points must be at most ", kMaxPoints));
    if (rate.value_or(1) <= 0 || seconds.value_or(1) <= 0 || frames.value_or(1) == 0) {
      throw Failure(kBadUsage, "--rate, --seconds and --frames must be above 0");
    }
    return {.rate = rate.value_or(robots ? 10 : 0),
            .seconds = seconds.value_or(frames ? HUGE_VAL : 10),
            .frames = frames.value_or(UINT32_MAX),
            .newest_wins = newest_wins};
  }

  std::vector<client::Request> Requests() const {
    if (!file.empty()) return {RequestFor(LoadCloud(file), frame)};
    std::vector<client::Request> requests;
    for (std::uint64_t seed = 1; seed <= (sensor == Sensor::kMap ? 1 : 4); ++seed) {
      const sim::Scan scan = Simulate(sensor, points, seed);
      formats::Cloud cloud{.points = scan.points.size()};
      for (int axis = 0; axis < 3; ++axis) {
        std::vector<float> values(cloud.points);
        std::ranges::transform(scan.points, values.begin(), [axis](const auto& point) { return point[axis]; });
        cloud.fields.push_back(formats::Field::Of(std::string(1, "xyz"[axis]), std::move(values)));
      }
      requests.push_back(RequestFor(cloud, frame));
    }
    return requests;
  }

  // A connection and a name each, as real robots have. A private server has only the one.
  std::vector<client::Client> ConnectRobots() const {
    std::vector<client::Client> clients;
    for (std::uint32_t i = 0; i < robots.value_or(concurrency.value_or(1)); ++i) {
      client::Connection own = connection;
      own.name = absl::StrCat("bench-", getpid(), "-", i);
      clients.push_back(i > 0 && own.address.empty() ? clients.front() : Connect(own));
    }
    return clients;
  }

  std::vector<std::vector<std::int32_t>> ReferenceLabels(std::vector<client::Request> requests) const {
    client::Connection own = connection;
    own.address = reference;
    own.private_server_flags.clear();
    const client::Client client = Connect(own);
    std::vector<std::vector<std::int32_t>> labels;
    for (client::Request& request : requests) {
      request.header.clear_deadline_ms();
      labels.push_back(Segment(client, request, file.empty() ? "the scan" : file).labels);
    }
    return labels;
  }

  ExitCode Run() const {
    CheckOutputs({json_file}, {file});
    LoadPlan plan = Plan();
    const std::vector<client::Request> requests = Requests();
    if (!reference.empty()) plan.labels = ReferenceLabels(requests);
    const std::vector<client::Client> clients = ConnectRobots();
    client::Request warm_up = requests.front();
    warm_up.header.clear_deadline_ms();
    for (int i = 0; i < kWarmUpFrames; ++i) Segment(clients.front(), warm_up, file.empty() ? "the scan" : file);

    const absl::Time start = absl::Now();
    Report report{.robots = RunLoad(clients, requests, plan), .points = warm_up.header.points()};
    report.seconds = absl::ToDoubleSeconds(absl::Now() - start);
    for (const Tally& robot : report.robots) report.all.Add(robot);
    if (!json_file.empty()) WriteOutput(json_file, ToJson(report.ToStruct()));
    report.Print(json_file == "-" ? stderr : stdout);
    if (report.all.failed > 0) throw Failure(kNoServer, "the first failure: " + report.all.first_error);
    return kSuccess;
  }
};

Action DeclareBench(Command& command) {
  auto state = std::make_shared<Bench>();
  Bench* const bench = state.get();
  command.Text({"file", "FILE", "The cloud to send (default: simulated scans of a room)"}, bench->file);
  command.Text({"--json", "F.json", "Write the figures; - is standard output"}, bench->json_file);
  command.Text({"--reference", "HOST:PORT", "Fail each result whose labels differ from this server's"},
               bench->reference);
  command.Group("Load");
  command.Count({"--robots", "N", "Robots that each send at a fixed rate"},
                [=](std::uint32_t v) { bench->robots = v; });
  command.Number({"--rate", "HZ", "Frames a second from each (default 10)"}, [=](double v) { bench->rate = v; });
  command.Switch({"--newest-wins", "", "Drop a robot's waiting frames for its newest"}, bench->newest_wins);
  command.Count({"--concurrency", "N", "Or robots that each send when their last is answered (default 1)"},
                [=](std::uint32_t v) { bench->concurrency = v; });
  command.Number({"--seconds", "SECONDS", "How long to send (default 10)"}, [=](double v) { bench->seconds = v; });
  command.Count({"--frames", "N", "Or how many frames each sends"}, [=](std::uint32_t v) { bench->frames = v; });
  command.Choice({"--sensor", "spin|depth|map", "What to simulate (default spin, a 128-beam LiDAR)"},
                 [=](int v) { bench->sensor = static_cast<Sensor>(v); });
  command.Count({"--points", "N", "About how many points to simulate"}, [=](std::uint32_t v) { bench->points = v; });
  AddFrameFlags(command, bench->frame);
  AddConnectionFlags(command, bench->connection);
  return [state] { return state->Run(); };
}

const Subcommand kBench("bench", "Load a server with simulated robots, and report latency, throughput and drops",
                        "  facet bench --server gpu-host:50051 --tls --robots 20 --rate 10 --newest-wins\n"
                        "  facet bench scan.pcd --concurrency 1 --frames 50 --json -",
                        DeclareBench);

}  // namespace
}  // namespace facet::cli
