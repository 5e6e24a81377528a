#include <cstring>
#include <string>

#include "kernels/executor/cuda_backend.h"

namespace facet::gpu {
namespace {

constexpr Index kScansPerRound = 256;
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
  cudaStream_t stream = nullptr;
  Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stream_.reset(stream);

  // Kernels compiled for an older GPU do not wait for each other, whichever GPU they run on.
  cudaFuncAttributes compiled{};
  Check(cudaFuncGetAttributes(&compiled, CopyWords));
  overlap_launches_ = compiled.ptxVersion >= 90;

  unsigned long long* totals = nullptr;
  Check(cudaMalloc(&totals, kScanThreads * sizeof *totals));
  scan_totals_.reset(totals);
}

void Backend::LaunchAny(const void* kernel, Index blocks, Index threads, void** parameters) {
  if (blocks == 0) return;
  cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{.gridDim = blocks,
                                  .blockDim = threads,
                                  .stream = stream_.get(),
                                  .attrs = &overlap,
                                  .numAttrs = overlap_launches_};
  Check(cudaLaunchKernelExC(&config, kernel, parameters));
}

ScanState Backend::NextScan(Index count) {
  // Numbers come round again, so the totals are cleared at the start of each round.
  if (scans_ % kScansPerRound == 0) {
    Check(cudaMemsetAsync(scan_totals_.get(), 0, kScanThreads * sizeof *scan_totals_, stream_.get()));
  }
  return {.sizes = {static_cast<Index*>(scratch_.Allocate(count * sizeof(Index))), count},
          .stretch = CeilDiv(count, Square(kScanThreads)) * kScanThreads,
          .totals = scan_totals_.get(),
          .number = scans_++ % kScansPerRound + 1,
          .total = static_cast<Index*>(pinned_.Allocate(sizeof(Index)))};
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
