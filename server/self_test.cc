#include "server/self_test.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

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

  // The points take turns, from the floor's first.
  const auto found = [&](std::size_t first, int axis) {
    return std::ranges::any_of(result->regions, [&](const Region& region) {
      std::size_t labelled = 0;
      for (std::size_t i = first; i < points.size(); i += 2) labelled += std::cmp_equal(result->labels[i], region.id);
      return std::min<std::size_t>(region.points, labelled) > points.size() / 3 && std::abs(region.normal[axis]) > 0.99;
    });
  };
  if (result->labels.size() == points.size() && found(0, 2) && found(1, 0)) return absl::OkStatus();
  return absl::InternalError("the self-test failed: it did not find the floor and the wall");
}

}  // namespace facet::server
