#include "server/devices.h"

#include <algorithm>
#include <thread>

#include "absl/strings/str_cat.h"

namespace facet::server {

std::uint64_t Devices::capacity() const {
  std::uint64_t points = kMaxFramePoints;
  for (const auto& device : all) points = std::min(points, device->memory_budget() / kWorkingBytesPerPoint);
  return points;
}

absl::StatusOr<Devices> OpenDevices(const Settings& settings) {
  Devices devices{.reason = "it was asked for"};
  if (settings.backend != "cpu") {
    auto gpus = OpenGpus(settings.memory_budget);
    if (gpus.ok()) {
      devices.all = *std::move(gpus);
      if (settings.backend == "auto") devices.reason = absl::StrCat("usable GPUs found: ", devices.all.size());
    } else if (settings.backend == "auto") {
      devices.reason = absl::StrCat("there is no usable GPU: ", gpus.status().message());
    } else {
      return absl::FailedPreconditionError(
          absl::StrCat("--backend cuda needs a GPU, but there is none: ", gpus.status().message()));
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
