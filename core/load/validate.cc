#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/load/checks.h"
#include "core/options.h"

namespace facet {
namespace {

constexpr double kMinLength = 1e-9;
constexpr double kMaxLength = 1e9;
constexpr std::uint32_t kMaxStride = 65'536;

std::uint32_t BytesOf(PointLayout::Scalar scalar) {
  return scalar == PointLayout::Scalar::kFloat64 ? 8 : scalar == PointLayout::Scalar::kFloat32 ? 4 : 2;
}

}  // namespace

absl::Status Validate(const Options& options) {
  absl::Status status = Check(options.Rules());
  status.Update(Validate(options.navigation));
  return status;
}

absl::Status ValidateHeader(const Frame& frame) {
  const PointLayout& layout = frame.layout;
  const std::uint32_t size = BytesOf(layout.scalar);
  absl::Status status;
  status.Update(Within("points", frame.points, 0, kMaxFramePoints));
  status.Update(Within("layout.stride", layout.stride, 3 * size, kMaxStride));
  for (std::uint32_t offset : layout.offsets) status.Update(Within("layout.offsets", offset, 0, layout.stride - size));
  status.Update(Within("layout.step", layout.step, kMinLength, kMaxLength));
  status.Update(Bounded("origin", frame.origin));
  status.Update(Bounded("viewpoint", frame.viewpoint.value_or(Vector3{})));
  status.Update(Bounded("up", frame.up.value_or(Vector3{})));
  if (frame.up && std::hypot((*frame.up)[0], (*frame.up)[1], (*frame.up)[2]) < kMinLength) {
    status.Update(absl::InvalidArgumentError("up is 0,0,0 but must be a direction"));
  }
  return status;
}

absl::Status Validate(const Frame& frame) {
  if (absl::Status status = ValidateHeader(frame); !status.ok()) return status;
  std::size_t bytes = 0;
  for (const std::string_view chunk : frame.chunks) bytes += chunk.size();
  if (const std::size_t expected = std::size_t{frame.points} * frame.layout.stride; bytes != expected) {
    return absl::InvalidArgumentError(
        absl::StrCat("the frame has ", bytes, " bytes but ", frame.points, " points take ", expected));
  }
  if (frame.given_labels && frame.given_labels->size() != frame.points) {
    return absl::InvalidArgumentError(
        absl::StrCat("there are ", frame.given_labels->size(), " labels for ", frame.points, " points"));
  }
  return absl::OkStatus();
}

}  // namespace facet
