#include "tests/core/quality.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

namespace facet {
namespace {

using Counts = std::map<std::int32_t, double>;

std::map<std::int32_t, Counts> Overlaps(std::span<const std::int32_t> a, std::span<const std::int32_t> b) {
  EXPECT_EQ(a.size(), b.size());
  std::map<std::int32_t, Counts> overlaps;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) ++overlaps[a[i]][b[i]];
  return overlaps;
}

double Total(const Counts& counts) {
  double total = 0;
  for (const auto& [label, count] : counts) total += count;
  return total;
}

}  // namespace

Result SegmentOnCpu(const Frame& frame, const Options& options, const Outputs& outputs) {
  static const auto cpu = OpenCpu();
  static const auto segmenter = *cpu->NewSegmenter();
  absl::StatusOr<Result> result = segmenter->Segment(frame, options, outputs);
  EXPECT_TRUE(result.ok()) << result.status();
  return std::move(result).value_or(Result{});
}

Quality Judge(std::span<const std::int32_t> truth, std::span<const std::int32_t> labels) {
  constexpr double kLeast = 100;
  auto overlaps = Overlaps(truth, labels);
  Counts sizes, judged;
  double planes = 0, plane_points = 0, removed = 0;
  for (auto& [plane, counts] : overlaps) {
    const bool counted = plane > 0 && Total(counts) >= kLeast;
    planes += counted;
    if (plane > 0) plane_points += Total(counts), removed += counts[kOutlier];
    for (const auto& [label, count] : counts) {
      sizes[label] += count;
      if (counted || plane == -1) judged[label] += count;
    }
  }
  Counts &curved = overlaps[-2], &outliers = overlaps[-1];
  std::set<std::int32_t> matched;
  double ious = 0, spurious = 0, lost = curved[kOutlier];
  for (const auto& [plane, counts] : overlaps) {
    const double size = Total(counts);
    for (const auto& [label, count] : counts) {
      if (plane <= 0 || size < kLeast || label <= 0) continue;
      const double iou = count / (size + judged[label] + curved[label] - count);
      if (iou > 0.5) ious += iou, lost += curved[label], matched.insert(label);
    }
  }
  for (const auto& [label, size] : sizes)
    spurious += label > 0 && size >= kLeast && 2 * judged[label] > size && !matched.contains(label);
  return {.panoptic = 2 * ious / (planes + static_cast<double>(matched.size()) + spurious),
          .outlier_f1 = 2 * outliers[kOutlier] / (Total(outliers) + sizes[kOutlier]),
          .plane_points_removed = removed / plane_points,
          .curved_lost = lost / std::max(Total(curved), 1.)};
}

double Agreement(std::span<const std::int32_t> a, std::span<const std::int32_t> b) {
  double agreeing = 0;
  std::set<std::int32_t> taken;
  for (auto& [label, counts] : Overlaps(a, b)) {
    const auto most = std::ranges::max_element(counts, {}, &Counts::value_type::second);
    agreeing += label <= 0 ? counts[label] : most->first > 0 && taken.insert(most->first).second ? most->second : 0;
  }
  return agreeing / static_cast<double>(a.size());
}

Cover CoverOf(const Result& result, const std::function<bool(std::size_t)>& among) {
  Counts counts;
  for (std::size_t i = 0; i < result.labels.size(); ++i) {
    if (result.labels[i] != kInvalid && among(i)) ++counts[result.labels[i]];
  }
  const double total = Total(counts);
  EXPECT_GT(total, 0);
  Cover cover;
  for (const auto& [label, count] : counts) {
    if (label <= 0) continue;
    if (count / total > cover.share) cover.region = label, cover.share = count / total;
    if (result.regions[label - 1].planar) cover.planar_share += count / total;
  }
  return cover;
}

}  // namespace facet
