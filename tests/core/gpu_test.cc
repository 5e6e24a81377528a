// The pipeline on each GPU, in this process, where compute-sanitizer can watch it. tests/server/agreement_test.cc
// compares whole answers.
#include <gtest/gtest.h>

#include "sim/scan.h"
#include "sim/worlds.h"
#include "tests/core/quality.h"

namespace facet {
namespace {

class OnGpuToo : public testing::Test {
 protected:
  void SetUp() override {
    const absl::Status status = OpenGpus().status();
    if (status.ok()) return;
    ASSERT_FALSE(std::getenv("FACET_REQUIRE_GPU")) << status;
    GTEST_SKIP() << status;
  }

  static void ExpectTheCpus(Segmenter& segmenter, const Frame& frame, const Options& options = {}) {
    const Outputs all = {.normals = true, .saliencies = true, .words = true, .components = true};
    const absl::StatusOr<Result> result = segmenter.Segment(frame, options, all);
    ASSERT_TRUE(result.ok()) << result.status();
    const Result expected = SegmentOnCpu(frame, options, all);
    EXPECT_EQ(result->labels, expected.labels);
    EXPECT_EQ(result->normals, expected.normals);
    EXPECT_EQ(result->score.nic, expected.score.nic);
  }

  const sim::Scan scan_ = Capture(sim::FurnishedRoom(3), sim::SpinningLidar(24, 300), 3);
  const Frame frame_ = FrameOf(scan_.points);
};

TEST_F(OnGpuToo, EachGpuGivesTheCpusResult) {
  Frame labelled = frame_;
  labelled.given_labels = scan_.pieces;
  const auto gpus = OpenGpus().value();
  for (const auto& gpu : gpus) {
    SCOPED_TRACE(gpu->name());
    const auto segmenter = gpu->NewSegmenter().value();
    ExpectTheCpus(*segmenter, frame_, {.navigation = {.robot = Robot::Legged()}});
    ExpectTheCpus(*segmenter, frame_, {.beta = 0.3, .scale = 0.3, .refine = false});
    ExpectTheCpus(*segmenter, labelled);
  }
}

TEST_F(OnGpuToo, AFrameThatFailsHalfWayLeavesTheSegmenterUsable) {
  const auto gpus = OpenGpus(32 << 20).value();
  const auto segmenter = gpus[0]->NewSegmenter().value();
  const Points too_many(2'000'000, {1, 2, 3});
  EXPECT_EQ(segmenter->Segment(FrameOf(too_many)).status().code(), absl::StatusCode::kResourceExhausted);
  int stages = 0;
  const Checkpoint stop = [&] { return ++stages < 4 ? absl::OkStatus() : absl::CancelledError(); };
  EXPECT_EQ(segmenter->Segment(frame_, {}, {}, stop).status(), absl::CancelledError());
  ExpectTheCpus(*segmenter, frame_);
}

}  // namespace
}  // namespace facet
