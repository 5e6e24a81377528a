// The CUDA runtime, taking each freedom that its documentation allows against the caller: no work is done until it is
// waited for, no other call waits for it, and any call blocks while the device hangs.
//
// FACET_EMULATED_FAULT spoils the device: with `wrong` a copy to it delivers zeros, with `lost` that copy faults, with
// `hung` it never ends, and with `old-driver` the driver is too old.
#include <cuda_runtime.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

using namespace facet::emulator;

struct CUstream_st : Commands {};
// In pinned memory, where the device can write it.
struct CUevent_st {
  std::chrono::steady_clock::time_point time;
  bool done;
};

namespace {

constexpr std::size_t kDeviceBytes = std::size_t{8} << 30;

struct Runtime {
  std::mutex mutex;
  bool lost = false;
  Calls calls;
  std::set<cudaStream_t> streams;
  std::map<void*, std::size_t> buffers;
}& runtime = *new Runtime;

bool Spoilt(std::string_view how) {
  const char* const fault = std::getenv("FACET_EMULATED_FAULT");
  return fault != nullptr && fault == how;
}

// A call of the runtime.
template <class Body>
cudaError_t Call(int Calls::*count, const Body& body) {
  const std::lock_guard lock(runtime.mutex);
  if (count != nullptr) ++(runtime.calls.*count);
  return runtime.lost ? cudaErrorLaunchFailure : body();
}

cudaError_t Finish(Commands& commands) {
  runtime.lost = !commands.Run();
  return runtime.lost ? cudaErrorLaunchFailure : cudaSuccess;
}

// In the stream's order, or with no stream, at once.
template <class Work>
cudaError_t Do(cudaStream_t stream, const Work& work) {
  Commands now;
  (stream != nullptr ? *stream : now).Add(work);
  return stream != nullptr ? cudaSuccess : Finish(now);
}

using Change = void (*)(char* buffer, std::size_t bytes);

cudaError_t Allocate(AddressSpace& space, Change prepare, void** memory, std::size_t bytes, cudaStream_t stream) {
  return Call(&Calls::allocations, [&] {
    char* const buffer = bytes <= kDeviceBytes ? space.Take(bytes) : nullptr;
    if (buffer == nullptr) return cudaErrorMemoryAllocation;
    runtime.buffers[*memory = buffer] = bytes;
    return Do(stream, [=] { prepare(buffer, bytes); });
  });
}

cudaError_t Free(const AddressSpace& space, Change release, void* memory, cudaStream_t stream) {
  return Call(nullptr, [&] {
    const auto buffer = runtime.buffers.extract(memory);
    if (!buffer || !space.Holds(memory)) Fault("a free of what was not allocated");
    return Do(stream, [=, bytes = buffer.mapped()] { release(static_cast<char*>(memory), bytes); });
  });
}

}  // namespace

Calls facet::emulator::CallsSoFar() {
  const std::lock_guard lock(runtime.mutex);
  return runtime.calls;
}

cudaError_t facet::emulator::Enqueue(cudaStream_t stream, int Calls::*count, absl::FunctionRef<void(Commands&)> add) {
  return Call(count, [&] {
    if (!runtime.streams.contains(stream)) return cudaErrorInvalidValue;
    add(*stream);
    return cudaSuccess;
  });
}

const char* cudaGetErrorString(cudaError_t error) {
  constexpr const char* kTexts[] = {"no error",  "invalid argument",   "out of memory",     "the driver is too old",
                                    "not ready", "the device faulted", "the PTX is too new"};
  return kTexts[error];
}

cudaError_t cudaGetLastError() {
  return Call(nullptr, [] { return cudaSuccess; });
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = Spoilt("old-driver") ? 12020 : CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (Spoilt("old-driver")) return cudaErrorInsufficientDriver;
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  *properties = {.name = "emulated on the CPU", .major = 9};
  return cudaSetDevice(ordinal);
}

cudaError_t cudaSetDevice(int ordinal) {
  return Call(nullptr, [&] { return ordinal == 0 ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaDeviceSynchronize() {
  return Call(&Calls::waits, [] {
    for (cudaStream_t stream : runtime.streams) Finish(*stream);
    return Do(nullptr, [] {});
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = kDeviceBytes;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) { return cudaMallocAsync(memory, bytes, nullptr); }
cudaError_t cudaFree(void* memory) { return cudaFreeAsync(memory, nullptr); }
cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t stream) {
  return Allocate(device_space, Map, memory, bytes, stream);
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) { return Free(device_space, Unmap, memory, stream); }
cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return Allocate(pinned_space, Discard, memory, bytes, nullptr);
}
cudaError_t cudaFreeHost(void* memory) { return Free(pinned_space, Discard, memory, nullptr); }

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return Call(&Calls::copies, [&] {
    const bool to_device = device_space.Holds(to), from_host = !device_space.Holds(from);
    if (kind == cudaMemcpyHostToDevice && !(to_device && from_host)) return cudaErrorInvalidValue;
    if (!to_device && !pinned_space.Holds(to)) Fault("a copy to pageable memory, which is not emulated");
    // Pageable memory is read before the call returns, and pinned memory only when the copy runs.
    char* const staged = from_host && !pinned_space.Holds(from) ? pinned_space.Take(bytes) : nullptr;
    if (staged != nullptr) from = std::memcpy(staged, from, bytes);
    return Do(stream, [=] {
      std::memcpy(to, from, bytes);
      if (staged != nullptr) Discard(staged, bytes);
      if (from_host && Spoilt("wrong")) std::memset(to, 0, bytes);
      if (from_host && Spoilt("lost")) std::_Exit(1);
      while (from_host && Spoilt("hung")) pause();
    });
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return Call(&Calls::allocations, [&] {
    runtime.streams.insert(*stream = new CUstream_st);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return Call(&Calls::waits, [&] { return Finish(*stream); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return Call(nullptr, [&] {
    const cudaError_t error = Finish(*stream);
    runtime.streams.erase(stream);
    delete stream;
    return error;
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaHostAlloc(reinterpret_cast<void**>(event), sizeof(CUevent_st), 0);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->done = false;
  return Call(nullptr, [&] { return Do(stream, [=] { *event = {std::chrono::steady_clock::now(), true}; }); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (!start->done || !end->done) return cudaErrorNotReady;
  *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return cudaFreeHost(event); }
