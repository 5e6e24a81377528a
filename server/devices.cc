#include "server/devices.h"

#include <algorithm>
#include <future>
#include <thread>

#include "absl/strings/str_cat.h"
#include "server/self_test.h"

namespace facet::server {
namespace {

// Enough to use every kind of kernel and copy, and few enough for a private server's client to wait for.
constexpr std::uint64_t kTestPoints = 8'192;

struct TestedGpus {
  std::vector<std::unique_ptr<Device>> passed;
  std::vector<std::string> failures;
  std::string why_none;  // If there was none to test.
};

TestedGpus OpenAndTestGpus(std::size_t memory_budget) {
  auto gpus = OpenGpus(memory_budget);
  if (!gpus.ok()) return {.why_none = std::string(gpus.status().message())};
  TestedGpus tested;
  for (std::unique_ptr<Device>& gpu : *gpus) {
    const std::uint64_t points = std::min(kTestPoints, gpu->memory_budget() / kWorkingBytesPerPoint);
    const absl::Status status = [&] {
      const auto segmenter = gpu->NewSegmenter();
      return segmenter.ok() ? SelfTest(**segmenter, points) : segmenter.status();
    }();
    if (status.ok()) {
      tested.passed.push_back(std::move(gpu));
    } else {
      tested.failures.push_back(absl::StrCat(gpu->name(), ": ", status.message()));
    }
  }
  return tested;
}

// A thread that hangs in the driver cannot be stopped, only left behind.
TestedGpus TestGpusInTime(const Settings& settings) {
  std::packaged_task task(OpenAndTestGpus);
  std::future<TestedGpus> tested = task.get_future();
  std::thread(std::move(task), settings.memory_budget).detach();
  if (tested.wait_for(std::chrono::duration<double>(settings.watchdog)) == std::future_status::ready)
    return tested.get();
  return {.failures = {absl::StrCat("the GPU's self-test has hung for ", settings.watchdog, " s (watchdog)")}};
}

}  // namespace

std::uint64_t Devices::capacity() const {
  std::uint64_t points = kMaxFramePoints;
  for (const auto& device : all) points = std::min(points, device->memory_budget() / kWorkingBytesPerPoint);
  return points;
}

absl::StatusOr<Devices> OpenDevices(const Settings& settings) {
  Devices devices{.reason = "it was asked for"};
  if (settings.backend != "cpu") {
    TestedGpus gpus = TestGpusInTime(settings);
    devices.all = std::move(gpus.passed);
    const std::string why_not = gpus.failures.empty() ? gpus.why_none : gpus.failures.front();
    if (settings.backend == "auto") {
      devices.reason = devices.all.empty() ? absl::StrCat("there is no usable GPU: ", why_not)
                                           : absl::StrCat("usable GPUs found: ", devices.all.size());
      for (const std::string& failure : gpus.failures) {
        devices.warnings.push_back(absl::StrCat(failure, "; using the ", devices.all.empty() ? "CPU" : "other GPUs"));
      }
    } else if (!gpus.failures.empty()) {
      return absl::InternalError(why_not);
    } else if (devices.all.empty()) {
      return absl::FailedPreconditionError(absl::StrCat("--backend cuda needs a GPU, but there is none: ", why_not));
    }
  }
  // On a GPU, enough that one's copies and host phases overlap another's kernels. On the CPU they share the threads,
  // and the second keeps a large map from holding up small frames.
  int workers = 4;
  if (devices.all.empty()) {
    devices.all.push_back(OpenCpu(settings.memory_budget, settings.threads));
    const int threads = settings.threads > 0 ? settings.threads : static_cast<int>(std::thread::hardware_concurrency());
    workers = std::clamp(threads / 4, 2, 8);
  }
  devices.workers_each = settings.workers > 0 ? settings.workers : settings.is_private ? 2 : workers;
  return devices;
}

}  // namespace facet::server
