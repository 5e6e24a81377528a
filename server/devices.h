#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/segmenter.h"
#include "server/settings.h"

namespace facet::server {

// One or more, of one back end.
struct Devices {
  std::vector<std::unique_ptr<Device>> all;
  std::string reason;  // Why that back end.
  int workers_each = 0;
  std::vector<std::string> warnings;  // One for each GPU that is there but failed its self-test.

  // The most points that a frame may have on any of them.
  std::uint64_t capacity() const;
};

// A GPU is used only once it has passed the self-test.
absl::StatusOr<Devices> OpenDevices(const Settings& settings);

}  // namespace facet::server
