#pragma once

#include <cstring>

#include "absl/functional/function_ref.h"
#include "kernels/arena.h"
#include "kernels/span.h"

namespace facet::cpu {

// How many elements a kernel written over lanes handles in one call. On a GPU a warp does that job.
inline constexpr int kLanes = 16;

// Runs kernels on the threads of the calling oneTBB arena. kernels/cuda_backend.h has the same members.
class Backend {
 public:
  explicit Backend(MemoryBudget* memory) : memory_(memory), scratch_(memory) {}

  // Calls kernel(i) for each i below count, in any order.
  template <class Kernel>
  void ForEach(Index count, const Kernel& kernel) {
    ForRanges(count, kLightGrain, [&](Index begin, Index end) { Run(kernel, begin, end); });
  }

  // The same for a kernel that takes some hundreds of nanoseconds or more a call.
  template <class Kernel>
  void ForEachHeavy(Index count, const Kernel& kernel) {
    ForRanges(count, kHeavyGrain, [&](Index begin, Index end) { Run(kernel, begin, end); });
  }

  // The same for a heavy kernel whose loops vectorise: it runs with the widest vectors the processor has.
  template <class Kernel>
  void ForEachWide(Index count, const Kernel& kernel) {
    ForRanges(count, kHeavyGrain, [&](Index begin, Index end) {
#ifdef __x86_64__
      if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
        return RunAvx512(kernel, begin, end);
      }
      if (__builtin_cpu_supports("avx2")) return RunAvx2(kernel, begin, end);
#endif
      Run(kernel, begin, end);
    });
  }

  // Replaces each value by the sum of those before it.
  void Scan(Span<Index> values);
  // Sorts both by key, of which only the low `key_bits` may be set. Values must start out rising; ties keep it so.
  void SortByKey(Span<std::uint64_t> keys, Span<Index> values, int key_bits = 64);
  void SortByKey(Span<Index> keys, Span<Index> values, int key_bits);

  void CopyIn(void* to, const void* host, std::size_t bytes) { Copy(to, host, bytes); }
  // For host memory that stays as it is until the frame ends.
  void CopyInLasting(void* to, const void* host, std::size_t bytes) { Copy(to, host, bytes); }
  void CopyOut(void* host, const void* from, std::size_t bytes) { Copy(host, from, bytes); }
  void Wait() {}

  Arena& scratch() { return scratch_; }

 protected:
  MemoryBudget* memory() const { return memory_; }
  void EndFrame(std::size_t keep_bytes) { scratch_.Reset(keep_bytes); }

 private:
  static constexpr Index kLightGrain = 2048;
  static constexpr Index kHeavyGrain = 32;

  static void ForRanges(Index count, Index grain, absl::FunctionRef<void(Index, Index)> body);
  static void Copy(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

  // The kernel is copied so that the compiler knows that its stores leave its captures alone.
  template <class Kernel>
  [[gnu::flatten]] static void Run(const Kernel kernel, Index begin, Index end) {
    for (Index i = begin; i < end; ++i) kernel(i);
  }
#ifdef __x86_64__
  template <class Kernel>
  [[gnu::flatten, gnu::target("avx2,bmi2")]] static void RunAvx2(const Kernel kernel, Index begin, Index end) {
    for (Index i = begin; i < end; ++i) kernel(i);
  }
  template <class Kernel>
  [[gnu::flatten, gnu::target("avx512vl,avx512dq,bmi2")]] static void RunAvx512(const Kernel kernel, Index begin,
                                                                                Index end) {
    for (Index i = begin; i < end; ++i) kernel(i);
  }
#endif

  MemoryBudget* memory_;
  Arena scratch_;
};

}  // namespace facet::cpu
