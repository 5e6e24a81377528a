#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "sim/random.h"
#include "sim/scan.h"
#include "sim/worlds.h"
#include "tests/core/quality.h"

namespace facet {
namespace {

using testing::Contains;
using testing::Each;
using testing::HasSubstr;

sim::Scan Room(std::uint64_t seed = 1) { return Capture(sim::FurnishedRoom(seed), sim::SpinningLidar(64, 700), seed); }

Points Generate(int count, const std::function<std::array<float, 3>(float)>& point) {
  Points points(count);
  for (int i = 0; i < count; ++i) points[i] = point(static_cast<float>(i));
  return points;
}

// What holds of every result, worked out again from the points and labels.
void ExpectConsistent(const Points& points, const Result& result) {
  ASSERT_EQ(result.labels.size(), points.size());
  std::vector<std::uint32_t> counts(result.regions.size() + 3);
  for (const std::int32_t label : result.labels) ++counts.at(label + 2);
  EXPECT_EQ(result.points.invalid, counts[0]);
  EXPECT_EQ(result.points.outliers, counts[1]);
  EXPECT_EQ(result.points.unassigned, counts[2]);
  for (std::uint32_t id = 1; const Region& region : result.regions) {
    EXPECT_EQ(region.id, id++);
    EXPECT_EQ(region.points, counts[region.id + 2]);
    EXPECT_NEAR(Norm(ToVec3(region.normal)), 1, 1e-6);
    EXPECT_TRUE(std::isfinite(region.rms + region.offset + region.area));
  }
  EXPECT_TRUE(std::is_sorted(counts.rbegin(), counts.rend() - 3));
  for (const Edge& edge : result.edges) EXPECT_TRUE(edge.a >= 1 && edge.a < edge.b && edge.b <= result.regions.size());
  EXPECT_TRUE(std::isfinite(result.score.aic));
  EXPECT_TRUE(!result.regions.empty() || !result.notes.empty());
}

TEST(Pipeline, DescribesEachRegionByItsPoints) {
  const Points points = Room().points;
  const Result result = SegmentOnCpu(FrameOf(points), {}, {.normals = true, .saliencies = true, .words = true});
  ExpectConsistent(points, result);
  EXPECT_EQ(result.parameters.viewpoint, Vector3{});
  std::vector<Vec3d> sums(result.regions.size());
  std::vector<double> squares(result.regions.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3d point{points[i][0], points[i][1], points[i][2]};
    EXPECT_LE(Dot(point, {result.normals[i][0], result.normals[i][1], result.normals[i][2]}), 1e-5);
    EXPECT_TRUE(result.labels[i] != kOutlier || (result.words[i] == -1 && result.saliencies[i][0] == 0));
    if (result.labels[i] <= 0) continue;
    const Region& region = result.regions[result.labels[i] - 1];
    sums[region.id - 1] += point;
    squares[region.id - 1] += Square(Dot(ToVec3(region.normal), point) + region.offset);
  }
  for (const Region& region : result.regions) {
    EXPECT_LT(Norm(sums[region.id - 1] * (1. / region.points) - ToVec3(region.centroid)), 1e-6);
    EXPECT_NEAR(std::sqrt(squares[region.id - 1] / region.points), region.rms, 1e-6);
    EXPECT_GT(region.offset, 0) << "faces the sensor";
  }
}

TEST(Pipeline, DegenerateCloudsAreResults) {
  for (const Options& options :
       {Options{}, Options{.refine = false}, Options{.outliers = OutlierMode::kObject, .beta = 0.1}}) {
    const auto segment = [&](const Points& points) {
      Result result = SegmentOnCpu(FrameOf(points), options, {.normals = true, .components = true});
      ExpectConsistent(points, result);
      return result;
    };
    EXPECT_THAT(segment({}).notes, Contains(HasSubstr("no points")));
    EXPECT_THAT(segment({{1, 2, 3}}).labels, Each(kNoRegion));
    EXPECT_THAT(segment(Points(5000, {1, 2, 3})).labels, Each(kNoRegion));
    EXPECT_THAT(segment(Points(5000, {NAN, NAN, NAN})).labels, Each(kInvalid));
    EXPECT_THAT(segment(Points(5000, {0, 0, 0})).labels, Each(kInvalid));
    const Result line = segment(Generate(3000, [](float i) {
      return std::array{1 + i / 100, 2 + i / 200, 3 - i / 300};
    }));
    EXPECT_THAT(line.regions, Each(testing::Field(&Region::planar, false)));
    EXPECT_EQ(line.points.outliers, 0);
    for (const float slope : {0.f, 0.3f}) {
      const Result flat = segment(Generate(10'000, [&](float i) {
        return std::array{std::floor(i / 100) / 50, std::fmod(i, 100.f) / 50, 1 + slope * std::fmod(i, 100.f) / 50};
      }));
      ASSERT_THAT(flat.labels, Each(1));
      EXPECT_TRUE(flat.regions[0].planar);
    }
  }
}

TEST(Pipeline, AnyCloudWithAnyOptionsGivesAConsistentResult) {
  std::mt19937 random(7);
  const auto power = [&](double low, double high) {
    return std::pow(10, std::uniform_real_distribution(low, high)(random));
  };
  const auto maybe_length = [&] { return random() % 3 == 0 ? std::optional(power(-9, 9)) : std::nullopt; };
  const Points room = Room().points;
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    const auto size = static_cast<float>(trial % 3 == 0 ? power(-40, 20) : 1);
    Points points(static_cast<std::size_t>(power(0, 3.6)));
    for (std::size_t i = 0; auto& point : points) {
      point = room[(trial * 100 + i++ * (1 + trial % 7)) % room.size()];
      for (float& v : point) {
        v = (trial % 5 == 0 ? std::round(v) : v) * size;
        if (random() % 300 == 0) v = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
      }
    }
    const Options options{.unit = static_cast<Unit>(random() % 3),
                          .outliers = static_cast<OutlierMode>(random() % 3),
                          .beta = maybe_length(),
                          .sample_spacing = maybe_length(),
                          .scale = maybe_length(),
                          .neighbours = 4 + static_cast<Index>(random() % 13),
                          .words = 1 + static_cast<Index>(random() % 64),
                          .distance = static_cast<EdgeDistance>(random() % 2),
                          .merge_threshold = power(-3, 9),
                          .min_region_points = static_cast<Index>(power(0.5, 2)),
                          .refine = random() % 4 != 0,
                          .noise = maybe_length()};
    ExpectConsistent(points, SegmentOnCpu(FrameOf(points), options, {.normals = true, .components = trial % 2 == 0}));
  }
}

TEST(Pipeline, LabelsDoNotDependOnThreadsRunsOrOrder) {
  const Points points = Capture(sim::FurnishedRoom(2), sim::SpinningLidar(), 2).points;
  const Result expected = SegmentOnCpu(FrameOf(points));
  const tbb::global_control more_than_cores(tbb::global_control::max_allowed_parallelism, 7);
  for (const int threads : {1, 2, 7}) {
    const auto cpu = OpenCpu(0, threads);
    const auto segmenter = *cpu->NewSegmenter();
    for (int run = 0; run < 2; ++run) {
      const Result result = *segmenter->Segment(FrameOf(points));
      EXPECT_EQ(result.labels, expected.labels);
      EXPECT_EQ(result.score.nic, expected.score.nic);
    }
  }
  Points shuffled = points;
  std::vector<std::int32_t> labels = expected.labels;
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(1));
  std::shuffle(labels.begin(), labels.end(), std::mt19937(1));
  EXPECT_EQ(SegmentOnCpu(FrameOf(shuffled)).labels, labels);
}

TEST(Pipeline, ACloudMovedAMillionMetresKeepsItsLabels) {
  const Points points = Room().points;
  const Result expected = SegmentOnCpu(FrameOf(points));
  const Vector3 shift = {1e6, -1e6, 1e6};
  Frame by_origin = FrameOf(points);
  by_origin.viewpoint = by_origin.origin = shift;

  // Padded, out of order, unaligned, and cut into chunks in the middle of points.
  Frame by_doubles{
      .points = by_origin.points, .layout = {PointLayout::Scalar::kFloat64, 27, {19, 1, 10}}, .viewpoint = shift};
  std::string bytes(points.size() * 27, 0);
  for (std::size_t i = 0; i < 3 * points.size(); ++i) {
    const double value = points[i / 3][i % 3] + shift[i % 3];
    std::memcpy(&bytes[i / 3 * 27 + by_doubles.layout.offsets[i % 3]], &value, sizeof value);
  }
  for (std::size_t at = 0; at < bytes.size(); at += 20)
    by_doubles.chunks.push_back(std::string_view(bytes).substr(at, 20));

  for (const Frame& frame : {by_origin, by_doubles}) {
    const Result result = SegmentOnCpu(frame);
    EXPECT_GE(Agreement(expected.labels, result.labels), 0.999);
    EXPECT_LT(Norm(ToVec3(result.regions[0].centroid) - ToVec3(shift) - ToVec3(expected.regions[0].centroid)), 1e-3);
  }
}

TEST(Pipeline, AFarPointIsAnOutlierAndChangesLittle) {
  const sim::Scan scan = Room();
  const double expected = Judge(scan.pieces, SegmentOnCpu(FrameOf(scan.points)).labels).panoptic;
  for (const float far : {1e4f, 1e12f}) {
    Points points = scan.points;
    points.push_back({far, -far, 5});
    const std::vector<std::int32_t> labels = SegmentOnCpu(FrameOf(points)).labels;
    EXPECT_EQ(labels.back(), kOutlier);
    EXPECT_GT(Judge(scan.pieces, std::span(labels).first(scan.points.size())).panoptic, expected - 0.08);
  }
}

TEST(Pipeline, AMillionCopiesOfAPointCountAsOne) {
  Points points = Room().points;
  const std::vector<std::int32_t> expected = SegmentOnCpu(FrameOf(points)).labels;
  points.resize(points.size() + 1'000'000, points[100]);
  const std::vector<std::int32_t> labels = SegmentOnCpu(FrameOf(points)).labels;
  EXPECT_EQ(labels.back(), labels[100]);
  EXPECT_GE(Agreement(expected, std::span(labels).first(expected.size())), 0.98)
      << "the copies only turn the cells' axes";
}

TEST(Pipeline, DustOverAFloorIsThinnedAndMostlyInNoPlane) {
  constexpr int kEach = 100'000;
  sim::Random random(5);
  const auto draw = [&](double low, double high) { return static_cast<float>(random.Uniform(low, high)); };
  const Points points = Generate(2 * kEach, [&](float i) {
    return i < kEach ? std::array{draw(-4, 4), draw(-4, 4), draw(-1.005, -0.995)}
                     : std::array{draw(1, 3), draw(1, 3), draw(0, 2)};
  });
  const auto cpu = OpenCpu(250 * points.size());
  const absl::StatusOr<Result> result = (*cpu->NewSegmenter())->Segment(FrameOf(points));
  ASSERT_TRUE(result.ok()) << result.status();
  EXPECT_GT(std::count(result->labels.begin(), result->labels.begin() + kEach, 1), kEach * 0.99);
  const auto in_plane = [&](std::int32_t label) { return label > 0 && result->regions[label - 1].planar; };
  EXPECT_LT(std::count_if(result->labels.begin() + kEach, result->labels.end(), in_plane), kEach * 0.2);
}

TEST(Pipeline, ReportsWhatWasGivenAndWhatWasMeasured) {
  Points points = Room().points;
  for (auto& point : points) point = {point[0] * 1000, point[1] * 1000, point[2] * 1000};
  const Result result = SegmentOnCpu(FrameOf(points), {.unit = Unit::kMillimetre, .scale = 0.05, .words = 5});
  EXPECT_EQ(result.parameters.options.scale, 0.05);
  EXPECT_EQ(result.parameters.options.words, 5);
  EXPECT_NEAR(result.parameters.options.noise.value_or(0), 0.01, 0.005);
  EXPECT_THAT(result.parameters.assumed, testing::IsSupersetOf({"beta", "noise", "sample_spacing", "up", "viewpoint"}));
  EXPECT_THAT(result.parameters.assumed, testing::Not(Contains("scale")));
  EXPECT_EQ(SegmentOnCpu(FrameOf(RegisteredMap(sim::FurnishedRoom(1), {50'000}, 1).points)).parameters.viewpoint,
            std::nullopt);
}

TEST(Pipeline, ScoresGivenLabelsWhateverTheirNumbers) {
  const Points points = Room().points;
  const Result own = SegmentOnCpu(FrameOf(points));
  std::vector<std::int32_t> given = own.labels;
  for (std::int32_t& label : given) label = label > 0 ? INT32_MAX - 1000 * label : label;
  Frame frame = FrameOf(points);
  frame.given_labels = given;
  const Result scored = SegmentOnCpu(frame);
  EXPECT_EQ(Agreement(own.labels, scored.labels), 1);
  EXPECT_NEAR(scored.score.nic, own.score.nic, 0.1);
}

TEST(Pipeline, AFailedFrameNamesItsCauseAndLeavesTheSegmenterUsable) {
  const auto cpu = OpenCpu(8 << 20);
  const auto segmenter = *cpu->NewSegmenter();
  const Points small(100, {1, 2, 3}), large(1'000'000, {1, 2, 3});
  const auto error = [](const absl::StatusOr<Result>& result) { return result.status().ToString(); };
  EXPECT_THAT(error(segmenter->Segment(FrameOf(large))), HasSubstr("RESOURCE_EXHAUSTED: out of memory"));
  EXPECT_THAT(error(segmenter->Segment(FrameOf(small), {.scale = NAN})), HasSubstr("INVALID_ARGUMENT: scale is nan"));
  EXPECT_THAT(error(segmenter->Segment(FrameOf(small), {.words = 65})),
              HasSubstr("words is 65 but must be from 1 to 64"));
  EXPECT_THAT(error(segmenter->Segment({.chunks = {"abc"}, .points = 2})), HasSubstr("3 bytes but 2 points take 24"));
  EXPECT_THAT(error(segmenter->Segment({.layout = {.offsets = {0, 4, 9}}})), HasSubstr("layout.offsets is 9"));
  EXPECT_EQ(error(segmenter->Segment(FrameOf(small), {}, {}, [] { return absl::CancelledError("gone"); })),
            "CANCELLED: gone");
  EXPECT_EQ(error(segmenter->Segment(FrameOf(small))), "OK");
}

}  // namespace
}  // namespace facet
