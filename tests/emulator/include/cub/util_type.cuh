#pragma once

#include <cuda_runtime.h>

namespace cub {

template <class T>
struct Uninitialized {
  T& Alias() { return reinterpret_cast<T&>(bytes); }
  alignas(T) char bytes[sizeof(T)];
};

template <class T>
struct DoubleBuffer {
  DoubleBuffer(T* current, T* alternate) : buffers{current, alternate} {}
  T* Current() const { return buffers[selector]; }
  T* Alternate() const { return buffers[1 - selector]; }

  T* buffers[2];
  int selector = 0;
};

}  // namespace cub

namespace facet::emulator {

// Each of CUB's calls first says how much space it needs, and then writes all over it.
template <class Work>
cudaError_t EnqueueCub(void* space, std::size_t& bytes, std::size_t items, cudaStream_t stream, const Work& work) {
  const std::size_t needed = 1 + items / 16;
  if (space == nullptr) return bytes = needed, cudaSuccess;
  if (bytes < needed) return cudaErrorInvalidValue;
  return Enqueue(stream, &Calls::cub_calls, [&](Commands& commands) {
    commands.Add([=] { Poison(space, needed); });
    commands.Add(work);
  });
}

}  // namespace facet::emulator
