#pragma once

// Stands in for as much of CUDA's language and runtime as the back end uses. tests/emulator/runtime.cc has the rest.

#include <type_traits>

#include "tests/emulator/device.h"
#include "tests/emulator/threads.h"

#define CUDART_VERSION 13000
#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __shared__ static  // One block runs at a time.

inline constexpr const auto& threadIdx = facet::emulator::thread_index;
inline constexpr const auto& blockIdx = facet::emulator::block_index;
inline constexpr const auto& blockDim = facet::emulator::block_size;
inline constexpr const auto& gridDim = facet::emulator::grid_size;

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned lane, int line = __builtin_LINE()) {
  static_assert(std::is_arithmetic_v<T>);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  std::memcpy(&value, &facet::emulator::Exchange(mask, bits, line)[lane % 32], sizeof value);
  return value;
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned flip, int line = __builtin_LINE()) {
  return __shfl_sync(mask, value, threadIdx.x ^ flip, line);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned delta, int line = __builtin_LINE()) {
  return __shfl_sync(mask, value, threadIdx.x - (threadIdx.x % 32 < delta ? 0 : delta), line);
}
inline unsigned __ballot_sync(unsigned mask, bool vote, int line = __builtin_LINE()) {
  unsigned votes = 0;
  for (const std::uint64_t bit : facet::emulator::Exchange(mask, unsigned{vote} << threadIdx.x % 32, line))
    votes |= bit;
  return votes;
}
inline void __syncwarp(unsigned mask = ~0U, int line = __builtin_LINE()) { facet::emulator::Exchange(mask, 0, line); }
inline void __syncthreads(int line = __builtin_LINE()) { facet::emulator::Barrier(line); }
inline void cudaGridDependencySynchronize() { facet::emulator::AwaitEarlierKernels(); }
inline void cudaTriggerProgrammaticLaunchCompletion() {}

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInsufficientDriver,
  cudaErrorNotReady,
  cudaErrorLaunchFailure,
  cudaErrorUnsupportedPtxVersion,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDefault };
enum cudaLaunchAttributeID { cudaLaunchAttributeProgrammaticStreamSerialization };
inline constexpr unsigned cudaHostAllocPortable = 1, cudaStreamNonBlocking = 1;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
struct cudaDeviceProp {
  const char* name;
  int major;
};
struct cudaFuncAttributes {
  int ptxVersion;
};
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  struct {
    int programmaticStreamSerializationAllowed;
  } val;
};
struct cudaLaunchConfig_t {
  unsigned gridDim, blockDim;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

namespace facet::emulator {

// What the process has asked of the runtime so far.
struct Calls {
  int launches = 0, cub_calls = 0, copies = 0, waits = 0, allocations = 0;
};
Calls CallsSoFar();

// Counts a call, and lets it add to the work that the stream puts off until it is waited for.
cudaError_t Enqueue(cudaStream_t stream, int Calls::*count, absl::FunctionRef<void(Commands&)> add);

}  // namespace facet::emulator

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal);
cudaError_t cudaSetDevice(int ordinal);
cudaError_t cudaDeviceSynchronize();

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream);
cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaEventDestroy(cudaEvent_t event);

// As if built for sm_90, whose launches overlap.
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* /*kernel*/) {
  attributes->ptxVersion = 90;
  return cudaSuccess;
}

template <class... Parameters>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const std::type_identity_t<Parameters>&... parameters) {
  static_assert((sizeof(Parameters) + ... + 0) <= 4096, "CUDA's limit on a kernel's parameters");
  const unsigned blocks = config->gridDim, threads = config->blockDim;
  if (blocks == 0 || threads == 0 || threads > 1024) return cudaErrorInvalidValue;
  const bool overlapped = config->numAttrs > 0 && config->attrs->val.programmaticStreamSerializationAllowed != 0;
  const auto run = [=, name = +__PRETTY_FUNCTION__] {
    facet::emulator::current_work = name;
    facet::emulator::RunGrid(blocks, threads, overlapped, [&] { kernel(parameters...); });
  };
  return Enqueue(config->stream, &facet::emulator::Calls::launches, [&](auto& commands) { commands.Add(run); });
}
