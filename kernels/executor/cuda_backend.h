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

// Runs kernels on a stream of its own, on the GPU that is current. kernels/executor/cpu_backend.h describes the
// members.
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
    const ScanState scan = NextScan(count);
    Launch(ScanKernel<SizeOf, Place>, CeilDiv(count, scan.stretch), kScanThreads, scan, size_of, place);
    Wait();
    return *scan.total;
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

 protected:
  MemoryBudget* memory() const { return memory_; }
  void EndFrame(Arena::Keep keep);

 private:
  template <auto kDestroy>
  struct Destroy {
    void operator()(auto* handle) const { kDestroy(handle); }
  };

  template <class... Parameters>
  void Launch(void (*kernel)(Parameters...), Index blocks, Index threads, const Parameters&... parameters) {
    const void* addresses[] = {&parameters...};
    LaunchAny(reinterpret_cast<const void*>(kernel), blocks, threads, const_cast<void**>(addresses));
  }
  void LaunchAny(const void* kernel, Index blocks, Index threads, void** parameters);
  template <class Key>
  void Sort(Span<Key> keys, Span<Index> values, int key_bits);
  ScanState NextScan(Index count);
  const void* Land(const void* from, std::size_t bytes);
  void Copy(void* to, const void* from, std::size_t bytes);

  MemoryBudget* memory_;
  Arena scratch_;
  Arena pinned_{PinnedMemory()};
  std::unique_ptr<CUstream_st, Destroy<cudaStreamDestroy>> stream_;
  bool overlap_launches_ = false;
  std::unique_ptr<unsigned long long, Destroy<cudaFree>> scan_totals_;
  Index scans_ = 0;
  std::vector<std::unique_ptr<CUevent_st, Destroy<cudaEventDestroy>>> events_;
  std::size_t marks_ = 0;
};

}  // namespace facet::gpu
