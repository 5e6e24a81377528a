#pragma once

#include "absl/status/status.h"

namespace facet {

struct NavigationOptions {};

inline absl::Status Validate(const NavigationOptions&) { return absl::OkStatus(); }

}  // namespace facet
