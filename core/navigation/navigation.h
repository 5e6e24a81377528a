#pragma once

#include "core/navigation/travel.h"
#include "core/regions/regions.h"

namespace facet::FACET_BACKEND {

// Where the options' robot can go. Nothing if they name no robot and no route.
std::optional<Travel> Navigate(Executor& executor, const LabelledCloud& labelled, const RegionGraph& graph,
                               const std::optional<Vector3>& viewpoint, const NavigationOptions& options);

}  // namespace facet::FACET_BACKEND
