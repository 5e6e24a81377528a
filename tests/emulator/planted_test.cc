// Faults that a GPU would punish, planted to show that the emulator does.
#include <cuda_runtime.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>

#include "kernels/executor/algorithms.h"
#include "kernels/executor/atomic.h"
#include "tests/kernels/executor_fixture.h"

namespace facet::gpu {
namespace {

class Planted : public OnGpu {
 protected:
  Executor& executor() { return executor_.value(); }  // NOLINT(bugprone-unchecked-optional-access)

  // A lost device stays lost, so each is tried in a program of its own.
  void ExpectFault(const char* message, absl::FunctionRef<void()> work) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto run = [&] {
      work();
      try {
        executor().Wait();
      } catch (const DeviceLost&) {
        std::_Exit(3);
      }
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(3), message);
  }

  template <class Kernel>
  void ExpectFault(const char* message, Index count, Kernel kernel) {
    ExpectFault(message, [&] { executor().ForEach(count, kernel); });
  }

  void Launch(void (*kernel)(Span<Index>), Span<Index> values, bool overlapped = false) {
    executor().Wait();
    cudaLaunchAttribute overlap{.val = {.programmaticStreamSerializationAllowed = overlapped}};
    cudaLaunchConfig_t config{.gridDim = 1, .blockDim = values.size(), .attrs = &overlap, .numAttrs = 1};
    Check(cudaStreamCreateWithFlags(&config.stream, cudaStreamNonBlocking));
    Check(cudaLaunchKernelEx(&config, kernel, values));
    cudaStreamDestroy(config.stream);
  }
};

TEST_F(Planted, AnOverrunOfOneByteInsideAnArena) {
  char* const bytes = executor().Scratch<char>(1001).data();
  executor().Scratch<char>(1001);
  executor().ForEach(1001, [=](Index i) { bytes[i] = 1; });
  executor().Wait();
  ExpectFault("out of bounds, in .*AnOverrunOfOneByte", 1002, [=](Index i) { bytes[i] = 1; });
}

TEST_F(Planted, ABufferUsedAfterItsScope) {
  Span<Index> values;
  {
    const ScratchScope scope(executor());
    values = executor().Scratch<Index>(10);
  }
  ExpectFault("out of bounds", 10, [=](Index i) { values[i] = i; });
}

TEST_F(Planted, AKernelReadsTheHostsMemory) {
  const std::vector<Index> host(1 << 24, 7);
  const auto copy = executor().Scratch<Index>(1);
  ExpectFault("out of bounds", 1, [=, last = &host.back()](Index i) { copy[i] = *last; });
}

TEST_F(Planted, TheHostReadsTheDevicesMemory) {
  const auto values = Fill(executor(), executor().Scratch<Index>(10), 7U);
  ASSERT_THAT(executor().Download(values), testing::Each(7));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(*values.data()), testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(Planted, AMissingWaitReadsNoResult) {
  for (const Index size : {10, 1'000'000}) {  // One is copied by a kernel, and one by the runtime.
    const Index* const landed = executor().CopyOut(Fill(executor(), executor().Scratch<Index>(size), size));
    EXPECT_EQ(std::count(landed, landed + size, size), 0);
    executor().Wait();
    EXPECT_EQ(std::count(landed, landed + size, size), size);
  }
}

TEST_F(Planted, PinnedMemoryChangedBeforeItsCopyRunsIsCopiedChanged) {
  std::pmr::vector<Index> pinned(1, 1, PinnedMemory()), pageable(1, 1);
  const auto copies = executor().Scratch<Index>(2);
  executor().CopyInLasting(copies.data(), pinned.data(), sizeof(Index));
  executor().CopyInLasting(copies.data() + 1, pageable.data(), sizeof(Index));
  pinned[0] = pageable[0] = 2;
  EXPECT_THAT(executor().Download(copies), testing::ElementsAre(2, 1));
}

TEST_F(Planted, AnUnwrittenBufferHoldsPoison) {
  EXPECT_THAT(executor().Download(executor().Scratch<Index>(10)), testing::Each(0xcdcdcdcd));
}

TEST_F(Planted, RelianceOnTheOrderOfThreadsWarpsOrBlocks) {
  const auto next = Fill(executor(), executor().Scratch<Index>(1), 0U);
  const auto turns = executor().Download(Tabulate<Index>(executor(), 4096, [=](Index) { return next[0]++; }));
  for (const auto& [stride, count] : {std::pair(1, 32), std::pair(32, 8), std::pair(256, 16)}) {
    std::vector<Index> order(count);
    for (int i = 0; i < count; ++i) order[i] = turns[i * stride];
    EXPECT_FALSE(std::ranges::is_sorted(order)) << stride;
  }
}

TEST_F(Planted, ALoadAndAStoreInPlaceOfAnAtomicAddLoseCounts) {
  const auto counts = Fill(executor(), executor().Scratch<Index>(2), 0U);
  executor().ForEach(1000, [=](Index) {
    AtomicAdd(counts[0], 1U);
    AtomicStore(counts[1], AtomicLoad(counts[1]) + 1);
  });
  EXPECT_THAT(executor().Download(counts), testing::ElementsAre(1000, testing::Lt(1000)));
}

TEST_F(Planted, ALaneMissesACollective) {
  ExpectFault("not every thread reaches the collective", 32, [](Index i) {
    if (i != 5) __ballot_sync(~0U, true);
  });
}

TEST_F(Planted, AWarpMissesABarrier) {
  const auto values = executor().Scratch<Index>(64);
  const auto reverse = [](Span<Index> out) {
    __shared__ Index shared[64];
    shared[threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    out[threadIdx.x] = shared[63 - threadIdx.x];
  };
  Launch(reverse, values);
  const std::vector<Index> reversed = executor().Download(values);
  for (Index i = 0; i < 64; ++i) EXPECT_EQ(reversed[i], 64 - i);
  const auto half = [](Span<Index>) {
    if (threadIdx.x < 32) __syncthreads();
  };
  ExpectFault("not every thread reaches the collective", [&] { Launch(half, values); });
}

TEST_F(Planted, AnOverlappedKernelDoesNotAwaitTheOneBefore) {
  const auto hasty = [](Span<Index> out) { out[threadIdx.x] = 0; };
  ExpectFault("does not await", [&] { Launch(hasty, executor().Scratch<Index>(32), true); });
}

}  // namespace
}  // namespace facet::gpu
