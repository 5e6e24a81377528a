#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "client/formats/write.h"

namespace facet::viewer {

// A larger cloud is shown by an even sample of this many points, since browsers limit the length of a string.
inline constexpr std::size_t kMostPoints = 3'000'000;

// Writes one self-contained page. `points` holds all four arrays, and `result_json` is the Result message.
absl::Status WritePage(const std::filesystem::path& path, const std::string& title, const formats::Cloud& cloud,
                       const formats::PointResults& points, const std::string& result_json);

}  // namespace facet::viewer
