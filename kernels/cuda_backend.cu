#include <cstring>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <string>

#include "kernels/cuda_backend.h"
#include "kernels/executor.h"

namespace facet::gpu {
namespace {

class Pinned : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = nullptr;
    Check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable));
    return memory;
  }
  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override { cudaFreeHost(memory); }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

void Check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  if (error == cudaErrorMemoryAllocation) throw OutOfMemory("out of GPU memory");
  throw DeviceLost(std::string("CUDA: ") + cudaGetErrorString(error));
}

std::pmr::memory_resource* PinnedMemory() {
  static Pinned pinned;
  return &pinned;
}

void* GpuMemory::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  void* memory = nullptr;
  Check(cudaSetDevice(ordinal_));
  Check(cudaMalloc(&memory, bytes));
  return memory;
}

// Kernels that still use the memory finish first.
void GpuMemory::do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) {
  cudaSetDevice(ordinal_);
  cudaDeviceSynchronize();
  cudaFree(memory);
}

Backend::Backend(MemoryBudget* memory) : memory_(memory), scratch_(memory) {
  Check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
}

void Backend::Scan(Span<Index> values) {
  if (values.empty()) return;
  const ScratchScope scope(*this);
  std::size_t bytes = 0;
  Check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, values.data(), values.data(), values.size(), stream_));
  void* const space = scratch_.Allocate(bytes);
  Check(cub::DeviceScan::ExclusiveSum(space, bytes, values.data(), values.data(), values.size(), stream_));
}

template <class Key>
void Backend::RadixSort(Span<Key> keys, Span<Index> values, int key_bits) {
  if (keys.empty() || key_bits == 0) return;
  const ScratchScope scope(*this);
  cub::DoubleBuffer<Key> key_pair(keys.data(), static_cast<Key*>(scratch_.Allocate(keys.bytes())));
  cub::DoubleBuffer<Index> value_pair(values.data(), static_cast<Index*>(scratch_.Allocate(values.bytes())));
  std::size_t bytes = 0;
  Check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, key_pair, value_pair, keys.size(), 0, key_bits, stream_));
  void* const space = scratch_.Allocate(bytes);
  Check(cub::DeviceRadixSort::SortPairs(space, bytes, key_pair, value_pair, keys.size(), 0, key_bits, stream_));
  if (key_pair.Current() != keys.data()) {
    Check(cudaMemcpyAsync(keys.data(), key_pair.Current(), keys.bytes(), cudaMemcpyDeviceToDevice, stream_));
  }
  if (value_pair.Current() != values.data()) {
    Check(cudaMemcpyAsync(values.data(), value_pair.Current(), values.bytes(), cudaMemcpyDeviceToDevice, stream_));
  }
}

void Backend::SortByKey(Span<std::uint64_t> keys, Span<Index> values, int key_bits) {
  RadixSort(keys, values, key_bits);
}

void Backend::SortByKey(Span<Index> keys, Span<Index> values, int key_bits) { RadixSort(keys, values, key_bits); }

void Backend::CopyIn(void* to, const void* host, std::size_t bytes) {
  if (bytes > 0) CopyInLasting(to, std::memcpy(pinned_.Allocate(bytes), host, bytes), bytes);
}

void Backend::CopyInLasting(void* to, const void* host, std::size_t bytes) {
  if (bytes > 0) Check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, stream_));
}

void Backend::CopyOut(void* host, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  void* const landing = pinned_.Allocate(bytes);
  Check(cudaMemcpyAsync(landing, from, bytes, cudaMemcpyDeviceToHost, stream_));
  Wait();
  std::memcpy(host, landing, bytes);
  pinned_.Rewind({});  // Every copy in has finished too.
}

void Backend::EndFrame(std::size_t keep_bytes) {
  cudaStreamSynchronize(stream_);  // A frame that failed may have left copies from the caller's memory under way.
  scratch_.Reset(keep_bytes);
  pinned_.Reset(keep_bytes);
}

}  // namespace facet::gpu
