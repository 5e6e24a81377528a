#include "core/load/bulk.h"

#include <string>

#include "kernels/math/median.h"

namespace facet {
namespace {

constexpr std::uint32_t kStretches = 512;

// Finds points in a frame's chunks, in rising order.
class ChunkCursor {
 public:
  explicit ChunkCursor(const Frame& frame) : chunk_(frame.chunks.begin()), stride_(frame.layout.stride) {}

  const char* Seek(std::size_t point) {
    for (; point * stride_ >= passed_ + chunk_->size(); ++chunk_) passed_ += chunk_->size();
    const std::string_view rest = chunk_->substr(point * stride_ - passed_);
    if (rest.size() >= stride_) return rest.data();
    joined_ = rest;
    for (auto next = chunk_ + 1; joined_.size() < stride_; ++next) joined_ += next->substr(0, stride_);
    return joined_.data();
  }

 private:
  std::vector<std::string_view>::const_iterator chunk_;
  std::size_t stride_;
  std::size_t passed_ = 0;
  std::string joined_;
};

// The first valid point of each stretch of the frame.
std::vector<Vec3d> SomeValidPoints(const Frame& frame, const Decoder& decode) {
  ChunkCursor cursor(frame);
  std::vector<Vec3d> points;
  const Index stretch = Max(CeilDiv(frame.points, kStretches), 8u) | 1;
  for (Index i = 0; i < frame.points; ++i) {
    const Vec3d point = decode(cursor.Seek(i));
    if (!decode.IsValid(point)) continue;
    points.push_back(point);
    if (points.size() > 32 || frame.points > kStretches) i += stretch - 1 - i % stretch;
  }
  return points;
}

}  // namespace

Bulk FindBulk(const Frame& frame, const Decoder& decode) {
  std::vector<Vec3d> points = SomeValidPoints(frame, decode);
  if (points.empty()) return {};
  const Vec3d median{Median(points, &Vec3d::x), Median(points, &Vec3d::y), Median(points, &Vec3d::z)};
  const double radius = std::sqrt(Quantile(points, 0.98, [&](Vec3d p) { return SquaredNorm(p - median); }));
  if (radius == 0) return {.centre = median, .radius = 1e15};
  const double unit = std::ldexp(8., std::ilogb(radius));
  const auto round = [&](double v) { return std::trunc(v / unit) * unit; };
  return {.centre = {round(median.x), round(median.y), round(median.z)}, .radius = radius};
}

}  // namespace facet
