#pragma once

#include <cuda_runtime.h>

#include "kernels/arena.h"
#include "kernels/span.h"

namespace facet::gpu {

inline constexpr int kLanes = 1;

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

template <class Kernel>
__global__ void RunKernel(Index count, Kernel kernel) {
  const Index i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) kernel(i);
}

// Runs kernels on a stream of its own, on the GPU that is current. kernels/cpu_backend.h describes the members.
class Backend {
 public:
  explicit Backend(MemoryBudget* memory);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  ~Backend() { cudaStreamDestroy(stream_); }

  template <class Kernel>
  void ForEach(Index count, const Kernel& kernel) {
    Launch(count, 256, kernel);
  }
  // Small blocks spread a few heavy threads over more multiprocessors.
  template <class Kernel>
  void ForEachHeavy(Index count, const Kernel& kernel) {
    Launch(count, 64, kernel);
  }
  template <class Kernel>
  void ForEachWide(Index count, const Kernel& kernel) {
    Launch(count, 64, kernel);
  }

  void Scan(Span<Index> values);
  void SortByKey(Span<std::uint64_t> keys, Span<Index> values, int key_bits = 64);
  void SortByKey(Span<Index> keys, Span<Index> values, int key_bits);

  void CopyIn(void* to, const void* host, std::size_t bytes);
  void CopyInLasting(void* to, const void* host, std::size_t bytes);
  void CopyOut(void* host, const void* from, std::size_t bytes);
  void Wait() { Check(cudaStreamSynchronize(stream_)); }

  Arena& scratch() { return scratch_; }

 protected:
  MemoryBudget* memory() const { return memory_; }
  void EndFrame(std::size_t keep_bytes);

 private:
  template <class Kernel>
  void Launch(Index count, Index block, const Kernel& kernel) {
    if (count == 0) return;
    RunKernel<<<CeilDiv(count, block), block, 0, stream_>>>(count, kernel);
    Check(cudaGetLastError());
  }
  template <class Key>
  void RadixSort(Span<Key> keys, Span<Index> values, int key_bits);

  MemoryBudget* memory_;
  Arena scratch_;
  Arena pinned_{PinnedMemory()};
  cudaStream_t stream_ = nullptr;
};

}  // namespace facet::gpu
