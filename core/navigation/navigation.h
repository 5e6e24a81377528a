#pragma once

#include "core/navigation/travel.h"
#include "core/regions/regions.h"

namespace facet::FACET_BACKEND {

// Where the options' robot can go. Nothing if they name no robot and no route.
std::optional<Travel> Navigate(Executor& executor, const Regions& regions, const RegionGraph& graph,
                               const NavigationOptions& options);

}  // namespace facet::FACET_BACKEND
