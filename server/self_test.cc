#include "server/self_test.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "absl/strings/str_cat.h"

namespace facet::server {

absl::Status SelfTest(Segmenter& segmenter, std::uint64_t max_points) {
  std::vector<std::array<float, 3>> points(std::clamp<std::uint64_t>(max_points, 2'000, 131'072) / 2 * 2);
  std::minstd_rand random;
  std::uniform_real_distribution<float> along(-1, 1), noise(-0.002F, 0.002F);
  for (std::size_t i = 0; i < points.size(); i += 2) {
    points[i] = {along(random), along(random), -1 + noise(random)};
    points[i + 1] = {1 + noise(random), along(random), along(random)};
  }
  const absl::StatusOr<Result> result = segmenter.Segment(FrameOf(points));
  if (!result.ok()) return {result.status().code(), absl::StrCat("the self-test failed: ", result.status().message())};

  const auto found = [&](int axis) {
    return std::ranges::any_of(result->regions, [&](const Region& region) {
      return region.points > points.size() / 3 && std::abs(region.normal[axis]) > 0.99;
    });
  };
  if (found(0) && found(2) && result->labels.size() == points.size()) return absl::OkStatus();
  return absl::InternalError("the self-test failed: it did not find the floor and the wall");
}

}  // namespace facet::server
