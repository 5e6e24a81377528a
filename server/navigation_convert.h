#pragma once

#include "absl/status/statusor.h"
#include "core/result.h"
#include "facet/v1/result.pb.h"

namespace facet::server {

// Checks the shape of each field; Validate checks the values.
absl::StatusOr<NavigationOptions> NavigationFromProto(const v1::NavigationOptions& message);

// Adds the map to a message that has its regions already: their outlines, step heights, standing and tracks, all the
// edges, the staircases, the route, the tracks and parameters.navigation.
void AddNavigation(const Result& result, v1::Result& message);

}  // namespace facet::server
