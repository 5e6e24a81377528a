// On a GPU a frame's time is mostly launches and waits, whose number the emulator gives exactly.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include "core/segmenter.h"
#include "sim/scan.h"
#include "sim/worlds.h"

namespace facet::emulator {
namespace {

struct Budget {
  const char* name;
  Options options;
  Outputs outputs;
  Calls most;
};

// What a warm worker may spend on a frame. docs/gpu.md shows the first row.
const Budget kBudgets[] = {
    {"Default", {}, {}, {.launches = 260, .cub_calls = 35, .copies = 4, .waits = 40, .allocations = 0}},
    {"Unrefined",
     {.refine = false},
     {},
     {.launches = 160, .cub_calls = 20, .copies = 4, .waits = 29, .allocations = 0}},
    {"RobotAndEveryOutput",
     {.navigation = {.robot = Robot::Legged()}},
     {.normals = true, .saliencies = true, .words = true, .components = true},
     {.launches = 270, .cub_calls = 37, .copies = 8, .waits = 45, .allocations = 0}},
};

class Budgets : public testing::TestWithParam<int> {};

TEST_P(Budgets, HoldForAWarmWorker) {
  const Budget& budget = kBudgets[GetParam()];
  const sim::Scan scan = Capture(sim::FurnishedRoom(1), sim::SpinningLidar(64, 700), 1);
  const auto gpus = OpenGpus().value();
  const auto segmenter = gpus[0]->NewSegmenter().value();
  Calls before;
  // The first frame sizes the arenas, and the second fetches each as one slab.
  for (int frame = 0; frame < 3; ++frame) {
    before = CallsSoFar();
    ASSERT_GT(segmenter->Segment(FrameOf(scan.points), budget.options, budget.outputs).value().regions.size(), 5);
  }
  const Calls after = CallsSoFar();
  for (const auto& [name, count] : {std::pair("launches", &Calls::launches), std::pair("CUB calls", &Calls::cub_calls),
                                    std::pair("copies", &Calls::copies), std::pair("waits", &Calls::waits),
                                    std::pair("allocations", &Calls::allocations)}) {
    std::printf("%s: %d of %d\n", name, after.*count - before.*count, budget.most.*count);
    EXPECT_LE(after.*count - before.*count, budget.most.*count) << name;
    EXPECT_GT(before.*count, 0) << name << " are not being counted";
  }
}

INSTANTIATE_TEST_SUITE_P(, Budgets, testing::Range<int>(0, std::size(kBudgets)),
                         [](const auto& info) { return kBudgets[info.param].name; });

}  // namespace
}  // namespace facet::emulator
