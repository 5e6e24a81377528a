#include "core/load/curve_frame.h"

#include "kernels/math/box.h"
#include "kernels/math/moments.h"

namespace facet::FACET_BACKEND {
namespace {

// Calls add(sum, point) for the points within reach, a run at a time, and returns the runs' sums.
template <class Sum, class Add>
std::vector<Sum> SumRuns(Executor& executor, Span<Vec3f> points, float reach, Add add) {
  const Index length = points.size() < (1 << 18) ? 512 : 2048;
  const ScratchScope scope(executor);
  const auto sums = executor.Scratch<Sum>(CeilDiv(points.size(), length));
  executor.SumRanges(
      sums,
      [=] FACET_KERNEL(Index run) {
        return Range{run * length, Min((run + 1) * length, points.size())};
      },
      [=] FACET_KERNEL(Sum & sum, Index, Index i) {
        const Vec3f p = points[i];
        if (Max(Max(std::abs(p.x), std::abs(p.y)), std::abs(p.z)) <= reach) add(sum, p);
      });
  return executor.Download(sums);
}

}  // namespace

CurveFrame FitCurveFrame(Executor& executor, Span<Vec3f> points, float reach) {
  Moments moments;
  const auto add_moments = [] FACET_KERNEL(Moments & sum, Vec3f p) { sum.Add(p.As<double>()); };
  for (const Moments& run : SumRuns<Moments>(executor, points, reach, add_moments)) moments += run;
  const PlaneFit fit = moments.Fit();
  Vec3d length = Eigenvector(moments.Covariance(), fit.variance.largest);
  length = length - fit.normal * Dot(length, fit.normal);
  length = SquaredNorm(length) > 0.5 ? Normalized(length) : Perpendicular(fit.normal);
  const CurveFrame axes{length.As<float>(), Cross(fit.normal, length).As<float>(), fit.normal.As<float>()};

  Box box;
  const auto add_to_box = [=] FACET_KERNEL(Box & sum, Vec3f p) { sum += {axes.Along(p), axes.Along(p)}; };
  for (const Box& run : SumRuns<Box>(executor, points, reach, add_to_box)) box += run;
  if (moments.weight == 0) box = {{}, {}};

  // Each axis points away from the end that is nearer the mean.
  const Vec3f off_centre = (box.low + box.high) * 0.5f - axes.Along(fit.centroid.As<float>());
  const auto sign = [&](int axis) { return off_centre[axis] < 0 ? -1.f : 1.f; };
  const auto low = [&](int axis) { return off_centre[axis] < 0 ? -box.high[axis] : box.low[axis]; };
  const Vec3f extent = box.high - box.low;
  // The margin keeps surfaces at round fractions of the box, common in synthetic clouds, off the cells' faces.
  const float side = 1.0371f * Max(Max(extent.x, extent.y), Max(extent.z, 1e-20f));
  return {axes.x * sign(0), axes.y * sign(1), axes.z * sign(2),
          Vec3f{low(0), low(1), low(2)} - Vec3f{0.0113f, 0.0173f, 0.0197f} * side, side};
}

}  // namespace facet::FACET_BACKEND
