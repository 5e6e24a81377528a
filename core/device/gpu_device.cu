#include <fstream>

#include "absl/strings/str_cat.h"
#include "core/device/pipeline.h"

namespace facet {
namespace {

absl::Status ToStatus(cudaError_t error, absl::StatusCode code) {
  return error == cudaSuccess ? absl::OkStatus()
                              : absl::Status(code, absl::StrCat("CUDA: ", cudaGetErrorString(error)));
}

// The least driver for any release of a major version of CUDA, from NVIDIA's "Minor Version Compatibility".
constexpr int kCudaMajor = CUDART_VERSION / 1000;
constexpr int kLeastDriver = kCudaMajor == 12 ? 525 : 580;

std::string CudaName(int version) { return absl::StrCat("CUDA ", version / 1000, ".", version % 1000 / 10); }

// The runtime knows only the newest CUDA that the driver runs. The kernel's module knows the driver's own number.
std::string DriverFound() {
  int cuda = 0;
  cudaDriverGetVersion(&cuda);
  std::string number;
  std::ifstream("/sys/module/nvidia/version") >> number;
  return absl::StrCat("the NVIDIA driver ", number, number.empty() ? "" : " ", "is for ", CudaName(cuda));
}

class GpuSegmenter : public Segmenter {
 public:
  GpuSegmenter(MemoryBudget* memory, int ordinal) : executor_(memory), ordinal_(ordinal) {}

  absl::StatusOr<Result> Segment(const Frame& frame, const Options& options, const Outputs& outputs,
                                 const Checkpoint& checkpoint) override {
    if (absl::Status status = ToStatus(cudaSetDevice(ordinal_), absl::StatusCode::kInternal); !status.ok())
      return status;
    return gpu::Segment(executor_, frame, options, outputs, checkpoint);
  }
  void Trim() override { executor_.EndFrame(); }

 private:
  gpu::Executor executor_;
  int ordinal_;
};

class Gpu : public Device {
 public:
  Gpu(int ordinal, std::string name, std::size_t budget)
      : ordinal_(ordinal), name_(std::move(name)), memory_(ordinal), budget_(&memory_, budget) {}

  std::string backend() const override { return "cuda"; }
  std::string name() const override { return name_; }
  std::size_t memory_budget() const override { return budget_.limit(); }
  std::size_t memory_in_use() const override { return budget_.in_use(); }
  std::pmr::memory_resource* staging() override { return gpu::PinnedMemory(); }

  absl::StatusOr<std::unique_ptr<Segmenter>> NewSegmenter() override try {
    gpu::Check(cudaSetDevice(ordinal_));
    return std::make_unique<GpuSegmenter>(&budget_, ordinal_);
  } catch (const std::runtime_error& error) {
    return absl::InternalError(error.what());
  }

 private:
  int ordinal_;
  std::string name_;
  gpu::GpuMemory memory_;
  MemoryBudget budget_;
};

__global__ void DoNothing() {}

// Fails for a GPU that is busy, or older than the architectures built for.
absl::StatusOr<std::unique_ptr<Device>> OpenGpu(int ordinal, std::size_t memory_budget) {
  cudaDeviceProp properties{};
  cudaFuncAttributes attributes{};
  std::size_t free = 0, total = 0;
  cudaError_t error = cudaGetDeviceProperties(&properties, ordinal);
  if (error == cudaSuccess) error = cudaSetDevice(ordinal);
  if (error == cudaSuccess) error = cudaFuncGetAttributes(&attributes, DoNothing);
  if (error == cudaSuccess) error = cudaMemGetInfo(&free, &total);
  cudaGetLastError();
  if (error == cudaErrorUnsupportedPtxVersion) {
    return absl::FailedPreconditionError(absl::StrCat(
        DriverFound(), ", but this build has only PTX for this GPU, which needs one for ", CudaName(CUDART_VERSION)));
  }
  if (error != cudaSuccess) return ToStatus(error, absl::StatusCode::kFailedPrecondition);
  return std::make_unique<Gpu>(ordinal, absl::StrCat("GPU ", ordinal, ", ", properties.name),
                               memory_budget > 0 ? memory_budget : free / 8 * 7);
}

}  // namespace

absl::StatusOr<std::vector<std::unique_ptr<Device>>> OpenGpus(std::size_t memory_budget) {
  int driver = 0, count = 0;
  cudaDriverGetVersion(&driver);
  if (driver / 1000 < kCudaMajor) {
    return absl::FailedPreconditionError(
        absl::StrCat(driver == 0 ? "no NVIDIA driver (libcuda.so.1) was found" : DriverFound(),
                     "; this build is for CUDA ", kCudaMajor, " and needs driver ", kLeastDriver, " or newer",
                     driver / 1000 == 12 ? ", or use Facet's CUDA 12 build" : ""));
  }
  absl::Status why = ToStatus(cudaGetDeviceCount(&count), absl::StatusCode::kFailedPrecondition);
  std::vector<std::unique_ptr<Device>> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    auto gpu = OpenGpu(ordinal, memory_budget);
    why.Update(gpu.status());
    if (gpu.ok()) gpus.push_back(*std::move(gpu));
  }
  if (gpus.empty()) return why.ok() ? absl::FailedPreconditionError("no GPU is visible") : why;
  return gpus;
}

}  // namespace facet
