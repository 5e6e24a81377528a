#include "core/load/cloud.h"

#include "core/load/bulk.h"
#include "core/load/curve_frame.h"
#include "kernels/executor/algorithms.h"
#include "kernels/spatial/hilbert.h"

namespace facet::FACET_BACKEND {
namespace {

// Points further out than this many radii of the bulk do not stretch the curve, which would lose its resolution.
constexpr double kCurveReach = 1000;
constexpr std::size_t kScratchBytesPerPoint = 40;  // Loading is the peak for an ordinary scan.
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

Span<std::uint64_t> CurveKeys(Executor& executor, Span<Vec3f> points, CurveFrame curve) {
  constexpr float kLastCell = (1 << kCurveLevels) - 1;
  const auto table = executor.Upload(HilbertTable());
  const float cells_per_length = kLastCell / curve.side;
  return Tabulate<std::uint64_t>(executor, points.size(), [=] FACET_KERNEL(Index i) {
    if (!IsValid(points[i])) return std::uint64_t{kInvalidKey};
    const Vec3f p = (curve.Along(points[i]) - curve.corner) * cells_per_length;
    const auto cell = [](float v) { return static_cast<Index>(static_cast<int>(Clamp(v, 0.f, kLastCell))); };
    return HilbertKey(table, cell(p.x), cell(p.y), cell(p.z));
  });
}

}  // namespace

Cloud LoadCloud(Executor& executor, const Frame& frame, const Options& options) {
  const ScratchScope scope(executor);
  const Index count = frame.points;
  executor.scratch().Expect(count * kScratchBytesPerPoint);
  const Decoder decoder(frame, options);
  const Bulk bulk = FindBulk(frame, decoder);
  const auto decoded = Decode(executor, frame, decoder, bulk.centre);
  const CurveFrame curve = FitCurveFrame(executor, decoded, static_cast<float>(kCurveReach * bulk.radius));
  const auto keys = CurveKeys(executor, decoded, curve);
  const auto inputs = executor.Allocate<Index>(count);
  executor.ForEach(count, [=] FACET_KERNEL(Index i) { inputs[i] = i; });
  executor.SortByKey(keys, inputs);

  const auto points = executor.Allocate<Vec3f>(count);
  const auto distinct_keys = executor.Allocate<std::uint64_t>(count);
  const auto first_input = executor.Allocate<Index>(count + 1);
  // The invalid points, if any, come last and count as one more distinct point; so does the end.
  const auto is_new = [=] FACET_KERNEL(Index i) {
    if (i == count) return count == 0 || keys[i - 1] != kInvalidKey;
    return i == 0 || keys[i] != keys[i - 1] || !(decoded[inputs[i]] == decoded[inputs[i - 1]]);
  };
  const Index size = executor.Scan(count + 1, is_new, [=] FACET_KERNEL(Index i, Index place, Index wanted) {
    if (wanted == 0) return;
    first_input[place] = i;
    if (i == count) return;
    points[place] = decoded[inputs[i]];
    distinct_keys[place] = keys[i];
  }) - 1;
  return {.points = points.Slice(0, size),
          .keys = distinct_keys.Slice(0, size),
          .inputs = inputs,
          .first_input = first_input.Slice(0, size + 1),
          .origin = ToVec3(frame.origin) + bulk.centre,
          .side = curve.side};
}

}  // namespace facet::FACET_BACKEND
