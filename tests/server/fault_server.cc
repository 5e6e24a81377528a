// facet-server, but a frame's seed can ask for a fault, or for work of a known length with a known answer.
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>

#include "absl/strings/str_join.h"
#include "server/clock.h"
#include "server/server.h"
#include "tests/server/fault_seeds.h"

namespace facet {
namespace {

// Reads the frame's bytes back to the client: a point's first four are its label, and its first twelve its normal.
Result Echo(const Frame& frame, const Options& options, const Outputs& outputs) {
  const std::string bytes = absl::StrJoin(frame.chunks, "", [](std::string* all, auto chunk) { all->append(chunk); });
  Result result{.parameters = {.options = options}, .notes = {std::to_string(getpid())}};
  result.labels.resize(outputs.labels ? frame.points : 0);
  result.normals.resize(outputs.normals ? frame.points : 0);
  for (std::size_t i = 0; i < frame.points; ++i) {
    if (outputs.labels) std::memcpy(&result.labels[i], &bytes[i * frame.layout.stride], 4);
    if (outputs.normals) std::memcpy(&result.normals[i], &bytes[i * frame.layout.stride], 12);
  }
  if (outputs.saliencies) result.saliencies.assign(frame.points, {1, 2, 3});
  if (outputs.words) result.words.assign(frame.points, 7);
  if (frame.given_labels) result.labels.assign(frame.given_labels->begin(), frame.given_labels->end());
  for (std::uint32_t i = 0; outputs.components && i < frame.points; ++i) result.components.push_back({i + 1, 0.5});
  return result;
}

class FaultySegmenter : public Segmenter {
 public:
  explicit FaultySegmenter(std::unique_ptr<Segmenter> real) : real_(std::move(real)) {}

  absl::StatusOr<Result> Segment(const Frame& frame, const Options& options, const Outputs& outputs,
                                 const Checkpoint& checkpoint) override {
    const server::Time start = server::Clock::now();
    const auto echo_when = [&](const auto& done) -> absl::StatusOr<Result> {
      for (; !done(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        if (const absl::Status status = checkpoint(); !status.ok()) return status;
      }
      return Echo(frame, options, outputs);
    };
    switch (options.seed) {
      case test::kEcho:
        return echo_when([&] { return 1e3 * server::SecondsSince(start) >= options.psi - Options().psi; });
      case test::kGate:
        return echo_when([] { return std::filesystem::exists("gate-open"); });
      case test::kOutOfMemory:
        return absl::ResourceExhaustedError("the device is out of memory");
      case test::kDeviceLost:
        return absl::InternalError("the device is lost");
      case test::kHang:
        for (;;) pause();
      case test::kCrash:
        std::raise(SIGKILL);
        break;
      default:
        break;
    }
    if (std::filesystem::exists("wrong-results")) return Echo(frame, options, outputs);
    return real_->Segment(frame, options, outputs, checkpoint);
  }
  void Trim() override { real_->Trim(); }

 private:
  std::unique_ptr<Segmenter> real_;
};

class FaultyDevice : public Device {
 public:
  explicit FaultyDevice(std::unique_ptr<Device> real) : real_(std::move(real)) {}

  std::string backend() const override { return real_->backend(); }
  std::string name() const override { return real_->name(); }
  std::size_t memory_budget() const override { return real_->memory_budget(); }
  std::size_t memory_in_use() const override { return real_->memory_in_use(); }
  std::pmr::memory_resource* staging() override { return real_->staging(); }
  absl::StatusOr<std::unique_ptr<Segmenter>> NewSegmenter() override {
    return std::make_unique<FaultySegmenter>(real_->NewSegmenter().value());
  }

 private:
  std::unique_ptr<Device> real_;
};

absl::StatusOr<server::Devices> OpenFaultyDevices(const server::Settings& settings) {
  server::Devices devices{.reason = "this is a test", .workers_each = std::max(settings.workers, 1)};
  for (int i = std::filesystem::exists("two-devices") ? 2 : 1; i > 0; --i) {
    devices.all.push_back(std::make_unique<FaultyDevice>(OpenCpu(settings.memory_budget, 1)));
  }
  return devices;
}

}  // namespace
}  // namespace facet

int main(int argc, char** argv) {
  return facet::server::Serve(facet::server::ParseFlags(argc, argv), facet::OpenFaultyDevices);
}
