#include "core/cloud.h"

#include "core/bulk.h"
#include "core/decoder.h"
#include "kernels/algorithms.h"
#include "kernels/atomic.h"
#include "kernels/box_tree.h"
#include "kernels/hilbert.h"

namespace facet::FACET_BACKEND {
namespace {

// Points further out than this many radii of the bulk do not stretch the curve, which would lose its resolution.
constexpr double kCurveReach = 1000;
constexpr std::uint64_t kInvalidKey = std::uint64_t{1} << kCurveBits;

FACET_HD bool IsValid(Vec3f point) { return point.x != kHuge; }

Span<Vec3f> Decode(Executor& executor, const Frame& frame, const Decoder& decode, Vec3d centre) {
  const auto points = executor.Scratch<Vec3f>(frame.points);
  const ScratchScope scope(executor);
  const std::size_t stride = frame.layout.stride;
  char* const bytes = static_cast<char*>(executor.scratch().Allocate(frame.points * stride));
  std::size_t copied = 0;
  for (const std::string_view chunk : frame.chunks) {
    executor.CopyInLasting(bytes + copied, chunk.data(), chunk.size());
    copied += chunk.size();
  }
  executor.ForEach(frame.points, [=] FACET_KERNEL(Index i) {
    const Vec3d point = decode(bytes + i * stride);
    points[i] = decode.IsValid(point) ? (point - centre).As<float>() : Vec3f{kHuge, kHuge, kHuge};
  });
  return points;
}

// The box of the points within `reach` of 0,0,0 along each axis.
Box Bounds(Executor& executor, Span<Vec3f> points, float reach) {
  constexpr Index kRun = 256;
  const ScratchScope scope(executor);
  const auto boxes = executor.Scratch<Box>(CeilDiv(points.size(), kRun));
  executor.ForEachHeavy(boxes.size(), [=] FACET_KERNEL(Index run) {
    Box box;
    for (Index i = run * kRun; i < Min((run + 1) * kRun, points.size()); ++i) {
      const Vec3f p = points[i];
      if (Max(Max(std::abs(p.x), std::abs(p.y)), std::abs(p.z)) <= reach) box.Add({p, p});
    }
    boxes[run] = box;
  });
  Box all;
  for (const Box& box : executor.Download(boxes)) all.Add(box);
  return all.low.x <= all.high.x ? all : Box{{}, {}};
}

Span<std::uint64_t> CurveKeys(Executor& executor, Span<Vec3f> points, Vec3f corner, float side) {
  constexpr float kLastCell = (1 << kCurveLevels) - 1;
  const auto table = executor.Upload(HilbertTable());
  const float cells_per_length = kLastCell / side;
  return Tabulate<std::uint64_t>(executor, points.size(), [=] FACET_KERNEL(Index i) {
    const Vec3f p = (points[i] - corner) * cells_per_length;
    const auto cell = [](float v) { return static_cast<Index>(static_cast<int>(Clamp(v, 0.f, kLastCell))); };
    return IsValid(points[i]) ? HilbertKey(table, cell(p.x), cell(p.y), cell(p.z)) : kInvalidKey;
  });
}

}  // namespace

Cloud LoadCloud(Executor& executor, const Frame& frame, const Options& options) {
  const ScratchScope scope(executor);
  const Index count = frame.points;
  const Decoder decoder(frame, options);
  const Bulk bulk = FindBulk(frame, decoder);
  const auto decoded = Decode(executor, frame, decoder, bulk.centre);
  const Box box = Bounds(executor, decoded, static_cast<float>(kCurveReach * bulk.radius));
  const Vec3f extent = box.high - box.low;
  // The margin keeps surfaces at round fractions of the box, common in synthetic clouds, off the cells' faces.
  const float side = 1.0371f * Max(Max(extent.x, extent.y), Max(extent.z, 1e-20f));
  const auto keys = CurveKeys(executor, decoded, box.low - Vec3f{0.0113f, 0.0173f, 0.0197f} * side, side);

  const auto inputs = executor.Allocate<Index>(count);
  executor.ForEach(count, [=] FACET_KERNEL(Index i) { inputs[i] = i; });
  executor.SortByKey(keys, inputs);

  // The invalid points, if any, come last and count as one more distinct point; so does the end.
  const Layout distinct = LayOut(executor, count + 1, [=] FACET_KERNEL(Index i) {
    if (i == count) return count == 0 || keys[i - 1] != kInvalidKey;
    return i == 0 || keys[i] != keys[i - 1] || !(decoded[inputs[i]] == decoded[inputs[i - 1]]);
  });
  const Index size = distinct.total - 1;
  const Cloud cloud{.points = executor.Allocate<Vec3f>(size),
                    .keys = executor.Allocate<std::uint64_t>(size),
                    .inputs = inputs,
                    .first_input = executor.Allocate<Index>(size + 1),
                    .origin = ToVec3(frame.origin) + bulk.centre,
                    .side = side};
  executor.ForEach(count + 1, [=] FACET_KERNEL(Index i) {
    const Index place = distinct.begin[i];
    if (distinct.begin[i + 1] == place) return;
    cloud.first_input[place] = i;
    if (place == size) return;
    cloud.points[place] = decoded[inputs[i]];
    cloud.keys[place] = keys[i];
  });
  return cloud;
}

}  // namespace facet::FACET_BACKEND
