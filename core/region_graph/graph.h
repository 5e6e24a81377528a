#pragma once

#include "absl/functional/function_ref.h"
#include "core/navigation/voxel.h"
#include "core/region_graph/surface.h"

namespace facet::navigation {

using Voxeliser = absl::FunctionRef<std::optional<std::vector<Voxel>>(const VoxelGrid&)>;

// The host's part of BuildMap. It calls `voxelise` only if the result's options name a robot or a route.
void CompleteGraph(const Rasters& rasters, Vec3d cloud_origin, bool up_given, Voxeliser voxelise, Result& result);

}  // namespace facet::navigation
