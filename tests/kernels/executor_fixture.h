#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>

#include "kernels/executor/executor.h"

// A file of EXECUTOR_TESTs is compiled for each back end. nvcc allows no kernel in a test's own body, so each body is a
// function of the executor.
#ifdef FACET_GPU
#define EXECUTOR_SUITE OnGpu
#else
#define EXECUTOR_SUITE OnCpu
#endif
#define EXECUTOR_TEST_IN(suite, name)       \
  void name(Executor& executor);            \
  TEST_F(suite, name) { name(*executor_); } \
  void name(Executor& executor)
#define EXECUTOR_TEST(name) EXECUTOR_TEST_IN(EXECUTOR_SUITE, name)

namespace facet::FACET_BACKEND {

class EXECUTOR_SUITE : public testing::Test {
 protected:
#ifdef FACET_GPU
  void SetUp() override {
    if (const cudaError_t error = cudaSetDevice(0); error != cudaSuccess) {
      ASSERT_FALSE(std::getenv("FACET_REQUIRE_GPU")) << cudaGetErrorString(error);
      GTEST_SKIP() << "no GPU";
    }
    // So that the emulator, or compute-sanitizer, sees each buffer's bounds.
    setenv("FACET_SEPARATE_BUFFERS", "1", 1);
    executor_.emplace(&budget_);
    unsetenv("FACET_SEPARATE_BUFFERS");
  }

  GpuMemory memory_{0};
  MemoryBudget budget_{&memory_, SIZE_MAX};
#else
  void SetUp() override { executor_.emplace(&budget_); }

  MemoryBudget budget_{std::pmr::new_delete_resource(), SIZE_MAX};
#endif

  std::optional<Executor> executor_;
};

}  // namespace facet::FACET_BACKEND
