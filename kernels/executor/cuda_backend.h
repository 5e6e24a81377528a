#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <vector>

#include "kernels/executor/arena.h"
#include "kernels/executor/cuda_kernels.h"

namespace facet::gpu {

inline constexpr int kLanes = 1;
// More than on a CPU, because freeing a GPU's memory stalls all its workers.
inline constexpr std::size_t kKeepBytes = std::size_t{1} << 30;

// Throws OutOfMemory, after which the device is still usable, or DeviceLost.
void Check(cudaError_t error);

// Page-locked host memory that every GPU can copy from without waiting.
std::pmr::memory_resource* PinnedMemory();

// The memory of one GPU.
class GpuMemory : public std::pmr::memory_resource {
 public:
  explicit GpuMemory(int ordinal) : ordinal_(ordinal) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  int ordinal_;
};

// Memory that comes and goes in order with a stream's work, and so never waits for it.
class StreamMemory : public std::pmr::memory_resource {
 public:
  explicit StreamMemory(cudaStream_t stream) : stream_(stream) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  cudaStream_t stream_;
};

// Runs kernels on a stream of its own, on the GPU that is current. kernels/executor/cpu_backend.h describes the
// members. With FACET_SEPARATE_BUFFERS in the environment, each buffer is an allocation of its own, outside the budget,
// for memory checkers.
class Backend {
 public:
  explicit Backend(MemoryBudget* memory);

  template <class Kernel>
  void ForEach(Index count, const Kernel& kernel) {
    Launch(RunKernel<1, Kernel>, CeilDiv(count, 256), 256, count, kernel);
  }
  // Small blocks spread a few heavy threads over more multiprocessors.
  template <class Kernel>
  void ForEachHeavy(Index count, const Kernel& kernel) {
    Launch(RunKernel<1, Kernel>, CeilDiv(count, 64), 64, count, kernel);
  }
  template <class Kernel>
  void ForEachWide(Index count, const Kernel& kernel) {
    ForEachHeavy(count, kernel);
  }
  template <class Kernel>
  void ForEachInTeams(Index count, const Kernel& kernel) {
    Launch(RunKernel<kWarp, Kernel>, CeilDiv(count, 4), 4 * kWarp, count, kernel);
  }

  template <class Sum, class RangeOf, class Add>
  void SumRanges(Span<Sum> sums, const RangeOf& range_of, const Add& add) {
    Launch(SumKernel<Sum, RangeOf, Add>, CeilDiv(sums.size(), kSumWarps), kSumWarps * kWarp, sums, range_of, add);
  }

  template <class SizeOf, class Place>
  Index Scan(Index count, const SizeOf& size_of, const Place& place) {
    if (count == 0) return 0;
    const Arena::Scope scope(scratch_);
    const Span<Index> sums = Take<Index>(count);
    Index* const total = static_cast<Index*>(pinned_.Allocate(sizeof(Index)));
    ForEach(count, [=] __device__(Index i) { sums[i] = size_of(i); });
    InclusiveSum(sums);
    ForEach(count, [=] __device__(Index i) {
      const Index before = i == 0 ? 0 : sums[i - 1];
      place(i, before, sums[i] - before);
      if (i + 1 == count) *total = sums[i];
    });
    Wait();
    return *total;
  }

  void SortByKey(Span<std::uint64_t> keys, Span<Index> values, int key_bits = 64);
  void SortByKey(Span<Index> keys, Span<Index> values, int key_bits);

  void CopyIn(void* to, const void* host, std::size_t bytes);
  void CopyInLasting(void* to, const void* host, std::size_t bytes);
  template <class T>
  const T* CopyOut(Span<T> values) {
    return static_cast<const T*>(Land(values.data(), values.bytes()));
  }
  void Wait();

  void MarkTime();
  std::vector<double> MillisecondsBetweenMarks();

  Arena& scratch() { return scratch_; }
  bool overlaps_launches() const { return !launch_attributes_.empty(); }

 protected:
  MemoryBudget* memory() const { return memory_; }
  Arena NewArena();
  void EndFrame(Arena::Keep keep);

 private:
  template <auto kDestroy>
  struct Destroy {
    void operator()(auto* handle) const { kDestroy(handle); }
  };

  template <class... Parameters>
  void Launch(void (*kernel)(Parameters...), Index blocks, Index threads, const Parameters&... parameters) {
    if (blocks == 0) return;
    const cudaLaunchConfig_t config = LaunchConfig(blocks, threads);
    Check(cudaLaunchKernelEx(&config, kernel, parameters...));
  }
  cudaLaunchConfig_t LaunchConfig(Index blocks, Index threads);
  template <class T>
  Span<T> Take(Index size) {
    return {static_cast<T*>(scratch_.Allocate(std::size_t{size} * sizeof(T))), size};
  }
  template <class Call>
  void CallCub(const Call& call);
  template <class Key>
  void Sort(Span<Key> keys, Span<Index> values, int key_bits);
  void InclusiveSum(Span<Index> values);
  const void* Land(const void* from, std::size_t bytes);
  void Copy(void* to, const void* from, std::size_t bytes);

  MemoryBudget* memory_;
  std::unique_ptr<CUstream_st, Destroy<cudaStreamDestroy>> stream_;
  StreamMemory stream_memory_{stream_.get()};
  Arena scratch_ = NewArena();
  Arena pinned_{PinnedMemory()};
  std::vector<cudaLaunchAttribute> launch_attributes_;
  std::vector<std::unique_ptr<CUevent_st, Destroy<cudaEventDestroy>>> events_;
  std::size_t marks_ = 0;
};

}  // namespace facet::gpu
