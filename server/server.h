#pragma once

#include <functional>

#include "server/devices.h"
#include "server/settings.h"

namespace facet::server {

enum ExitCode { kStopped = 0, kCannotStart = 1, kFault = 3 };

// The whole life of a server process. It must be called before any thread starts, and ends the process itself if a
// worker cannot be waited for.
ExitCode Serve(const Settings& settings, const std::function<absl::StatusOr<Devices>(const Settings&)>& open_devices);

}  // namespace facet::server
