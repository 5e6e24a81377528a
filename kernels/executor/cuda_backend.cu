#include <cstdlib>
#include <cstring>
#include <string>

#include "kernels/executor/cuda_backend.h"

namespace facet::gpu {
namespace {

constexpr std::size_t kMostKernelCopyBytes = 256 << 10;
constexpr std::size_t kKeepPinnedBytes = std::size_t{192} << 20;

class Pinned : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* memory = nullptr;
    Check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable));
    return memory;
  }
  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override { cudaFreeHost(memory); }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

__global__ void CopyWords(Span<Index> to, const Index* from) {
  AwaitEarlierKernels();
  const Index i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < to.size()) to[i] = from[i];
}

cudaStream_t NewStream() {
  cudaStream_t stream = nullptr;
  Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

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

void* StreamMemory::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  void* memory = nullptr;
  Check(cudaMallocAsync(&memory, Max<std::size_t>(bytes, 1), stream_));
  return memory;
}

void StreamMemory::do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) {
  cudaFreeAsync(memory, stream_);
}

Backend::Backend(MemoryBudget* memory) : memory_(memory), stream_(NewStream()) {
  // Kernels compiled for an older GPU do not wait for each other, whichever GPU they run on.
  cudaFuncAttributes compiled{};
  Check(cudaFuncGetAttributes(&compiled, CopyWords));
  if (compiled.ptxVersion >= 90) {
    cudaLaunchAttribute& overlap = launch_attributes_.emplace_back();
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
  }
}

Arena Backend::NewArena() {
  return std::getenv("FACET_SEPARATE_BUFFERS") ? Arena(&stream_memory_, Arena::Buffers::kSeparate) : Arena(memory_);
}

cudaLaunchConfig_t Backend::LaunchConfig(Index blocks, Index threads) {
  return {.gridDim = blocks,
          .blockDim = threads,
          .stream = stream_.get(),
          .attrs = launch_attributes_.data(),
          .numAttrs = static_cast<unsigned>(launch_attributes_.size())};
}

// A kernel reads or writes a little pinned memory sooner than the stream can change to a copy engine and back.
void Backend::Copy(void* to, const void* from, std::size_t bytes) {
  if (bytes <= kMostKernelCopyBytes && (BitCast<std::size_t>(to) | BitCast<std::size_t>(from) | bytes) % 4 == 0) {
    const Span<Index> words(static_cast<Index*>(to), bytes / 4);
    Launch(CopyWords, CeilDiv(words.size(), 256), 256, words, static_cast<const Index*>(from));
  } else {
    Check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()));
  }
}

void Backend::CopyIn(void* to, const void* host, std::size_t bytes) {
  if (bytes > 0) Copy(to, std::memcpy(pinned_.Allocate(bytes), host, bytes), bytes);
}

void Backend::CopyInLasting(void* to, const void* host, std::size_t bytes) {
  if (bytes > 0) Check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, stream_.get()));
}

const void* Backend::Land(const void* from, std::size_t bytes) {
  void* const landing = pinned_.Allocate(bytes);
  Copy(landing, from, bytes);
  return landing;
}

void Backend::Wait() {
  Check(cudaStreamSynchronize(stream_.get()));
  pinned_.Rewind();  // Every copy has finished.
}

void Backend::MarkTime() {
  if (marks_ == events_.size()) {
    cudaEvent_t event = nullptr;
    Check(cudaEventCreate(&event));
    events_.emplace_back(event);
  }
  Check(cudaEventRecord(events_[marks_++].get(), stream_.get()));
}

std::vector<double> Backend::MillisecondsBetweenMarks() {
  Wait();
  std::vector<double> times;
  for (std::size_t mark = 1; mark < marks_; ++mark) {
    float time = 0;
    Check(cudaEventElapsedTime(&time, events_[mark - 1].get(), events_[mark].get()));
    times.push_back(time);
  }
  return times;
}

void Backend::EndFrame(Arena::Keep keep) {
  // A frame that failed may have left copies from the caller's memory under way.
  cudaStreamSynchronize(stream_.get());
  marks_ = 0;
  scratch_.Reset(keep);
  pinned_.Reset({.usual = kKeepPinnedBytes, .most = keep.most});
}

}  // namespace facet::gpu
