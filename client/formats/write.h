#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>

#include "absl/status/status.h"
#include "client/formats/cloud.h"

// Every file is written atomically.
namespace facet::formats {

// What segmentation found out about each point. Any may be empty.
struct PointResults {
  std::span<const std::int32_t> labels;
  std::span<const std::array<float, 3>> normals;
  std::span<const std::array<float, 3>> saliencies;
  std::span<const std::int8_t> words;
};

// Fails unless the name ends in .ply or .pcd.
absl::Status CheckCloudName(const std::filesystem::path& path);

// Writes PLY or PCD: the cloud's own fields, then the results and a colour for each label. A field of the
// cloud that one of those would replace is kept with "input_" before its name.
absl::Status WriteCloud(const std::filesystem::path& path, Cloud cloud, const PointResults& results = {});

// One label a line.
absl::Status WriteLabels(const std::filesystem::path& path, std::span<const std::int32_t> labels);
// Three numbers a line.
absl::Status WriteVectors(const std::filesystem::path& path, std::span<const std::array<float, 3>> vectors);

// 0xRRGGBB. Regions with near ids get far hues; grey is no region, red an outlier and black an invalid point.
std::uint32_t LabelColour(std::int32_t label);

}  // namespace facet::formats
