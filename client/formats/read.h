#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "client/formats/cloud.h"

namespace facet::formats {

// Reads PCD, PLY, LAS, LAZ, KITTI, nuScenes or a text table. An error names the file and the place.
absl::StatusOr<Cloud> ReadCloud(const std::filesystem::path& path);
// The same for a file in memory. Its name tells the formats that have no signature.
absl::StatusOr<Cloud> ParseCloud(const Bytes& file, const std::filesystem::path& name);

// Whether the name ends as those of the formats above do.
bool HasCloudExtension(const std::filesystem::path& path);

// Reads one whole number a line, under an optional heading.
absl::StatusOr<std::vector<std::int32_t>> ReadLabels(const std::filesystem::path& path);

}  // namespace facet::formats
