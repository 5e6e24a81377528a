#include <gtest/gtest.h>

#include <cmath>

#include "sim/scan.h"
#include "sim/worlds.h"
#include "tests/core/quality.h"

namespace facet {
namespace {

TEST(OnGpuToo, AgreesWithTheCpu) {
  const auto gpus = OpenGpus();
  if (!gpus.ok()) {
    ASSERT_FALSE(std::getenv("FACET_REQUIRE_GPU")) << gpus.status();
    GTEST_SKIP() << gpus.status();
  }
  const sim::World room = sim::FurnishedRoom(3);
  const Points clouds[] = {Capture(room, sim::SpinningLidar(64, 700), 3).points,
                           Capture(room, sim::DepthCamera(120, 160), 3).points,
                           RegisteredMap(room, {100'000}, 3).points,
                           Points(9, {NAN, 0, 0}),
                           {{1, 2, 3}}};
  for (const auto& gpu : *gpus) {
    const auto segmenter = *gpu->NewSegmenter();
    for (const Points& points : clouds) {
      for (const Options& options : {Options{}, Options{.refine = false}, Options{.beta = 0.2, .scale = 0.3}}) {
        const absl::StatusOr<Result> result = segmenter->Segment(FrameOf(points), options, {.normals = true});
        ASSERT_TRUE(result.ok()) << result.status();
        EXPECT_GE(Agreement(SegmentOnCpu(FrameOf(points), options).labels, result->labels), 0.999) << gpu->name();
        EXPECT_EQ(segmenter->Segment(FrameOf(points), options)->labels, result->labels);
      }
    }
  }
}

}  // namespace
}  // namespace facet
