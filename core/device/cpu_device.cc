#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include "absl/strings/str_cat.h"
#include "core/device/pipeline.h"

namespace facet {
namespace {

// Straight from the kernel, so that a large map's buffers go back to it, and in huge pages where it has them.
class Pages : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) override { munmap(memory, bytes); }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

// The machine's memory, or its container's limit.
std::size_t HostMemory() {
  const std::size_t physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
  std::size_t limit = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? Min(limit, physical) : physical;
}

class CpuSegmenter : public Segmenter {
 public:
  CpuSegmenter(MemoryBudget* memory, tbb::task_arena& threads) : executor_(memory), threads_(threads) {}

  absl::StatusOr<Result> Segment(const Frame& frame, const Options& options, const Outputs& outputs,
                                 const Checkpoint& checkpoint) override {
    // Isolated, or a thread waiting for its loop could take up another worker's whole frame.
    return threads_.execute([&] {
      return tbb::this_task_arena::isolate(
          [&] { return cpu::Segment(executor_, frame, options, outputs, checkpoint); });
    });
  }
  void Trim() override { executor_.EndFrame(); }

 private:
  cpu::Executor executor_;
  tbb::task_arena& threads_;
};

class Cpu : public Device {
 public:
  Cpu(std::size_t budget, int threads) : budget_(&pages_, budget), threads_(threads) {}

  std::string backend() const override { return "cpu"; }
  std::string name() const override { return absl::StrCat("CPU, ", threads_.max_concurrency(), " threads"); }
  std::size_t memory_budget() const override { return budget_.limit(); }
  std::size_t memory_in_use() const override { return budget_.in_use(); }
  std::pmr::memory_resource* staging() override { return std::pmr::new_delete_resource(); }
  absl::StatusOr<std::unique_ptr<Segmenter>> NewSegmenter() override {
    return std::make_unique<CpuSegmenter>(&budget_, threads_);
  }

 private:
  Pages pages_;
  MemoryBudget budget_;
  tbb::task_arena threads_;
};

}  // namespace

std::unique_ptr<Device> OpenCpu(std::size_t memory_budget, int threads) {
  return std::make_unique<Cpu>(memory_budget > 0 ? memory_budget : HostMemory() / 4 * 3,
                               threads > 0 ? threads : tbb::info::default_concurrency());
}

}  // namespace facet
