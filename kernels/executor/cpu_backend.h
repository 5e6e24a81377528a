#pragma once

#include <chrono>
#include <cstring>
#include <numeric>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernels/executor/arena.h"
#include "kernels/executor/ordered_sum.h"
#include "kernels/executor/span.h"

namespace facet::cpu {

// How many elements a kernel written over lanes handles in one call. On a GPU a warp does that job.
inline constexpr int kLanes = 16;
// The most that one of an idle worker's arenas keeps.
inline constexpr std::size_t kKeepBytes = std::size_t{192} << 20;

// Runs kernels on the threads of the calling oneTBB arena. kernels/executor/cuda_backend.h has the same members.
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
    ForRanges(count, kHeavyGrain, [&](Index begin, Index end) { RunWide(kernel, begin, end); });
  }

  // The same for a kernel that searches for neighbours. On a GPU a whole warp makes each call, to share the search.
  template <class Kernel>
  void ForEachInTeams(Index count, const Kernel& kernel) {
    ForRanges(count, kSearchGrain, [&](Index begin, Index end) { RunWide(kernel, begin, end); });
  }

  // Sets sums[r] to a Sum that add(sum, owner, i) has taken each item of range_of(r) into. Sum starts as {} and has +=.
  template <class Sum, class RangeOf, class Add>
  void SumRanges(Span<Sum> sums, const RangeOf& range_of, const Add& add) {
    ForEachWide(sums.size(), [=](Index r) {
      const Subranges subranges(range_of(r));
      Sum sum{};
      for (Index subrange = 0; subranges.Has(subrange); ++subrange) sum += subranges.SumOf<Sum>(subrange, add);
      sums[r] = sum;
    });
  }

  // Calls place(i, the sum of the sizes before it, its size) for each i below count, and returns the sum of all.
  // size_of(i) must not read what `place` writes. Waits for the executor.
  template <class SizeOf, class Place>
  Index Scan(Index count, const SizeOf& size_of, const Place& place) {
    const Arena::Scope scope(scratch_);
    const Index blocks = CeilDiv(count, kScanBlock);
    auto* const sizes = static_cast<Index*>(scratch_.Allocate(count * sizeof(Index)));
    auto* const before = static_cast<Index*>(scratch_.Allocate((blocks + 1) * sizeof(Index)));
    const auto for_each_block = [&](const auto& kernel) {
      ForRanges(blocks, 1, [&](Index begin, Index end) { Run(kernel, begin, end); });
    };
    for_each_block([=](Index block) {
      Index sum = 0;
      for (Index i = block * kScanBlock; i < Min((block + 1) * kScanBlock, count); ++i) sum += sizes[i] = size_of(i);
      before[block + 1] = sum;
    });
    before[0] = 0;
    std::partial_sum(before, before + blocks + 1, before);
    for_each_block([=](Index block) {
      Index passed = before[block];
      for (Index i = block * kScanBlock; i < Min((block + 1) * kScanBlock, count); passed += sizes[i++]) {
        place(i, passed, sizes[i]);
      }
    });
    return before[blocks];
  }

  // Sorts both by key, of which only the low `key_bits` may be set. Values must start out rising; ties keep it so.
  void SortByKey(Span<std::uint64_t> keys, Span<Index> values, int key_bits = 64);
  void SortByKey(Span<Index> keys, Span<Index> values, int key_bits);

  void CopyIn(void* to, const void* host, std::size_t bytes) { Copy(to, host, bytes); }
  // For host memory that stays as it is until the frame ends.
  void CopyInLasting(void* to, const void* host, std::size_t bytes) { Copy(to, host, bytes); }
  // Where the host can read the values, from the next Wait until it asks for more work.
  template <class T>
  const T* CopyOut(Span<T> values) {
    return values.data();
  }
  void Wait() {}

  // Notes when the work asked for so far is done, without waiting for it.
  void MarkTime() { marks_.push_back(std::chrono::steady_clock::now()); }
  // From each of this frame's marks to the next.
  std::vector<double> MillisecondsBetweenMarks();

  Arena& scratch() { return scratch_; }

 protected:
  MemoryBudget* memory() const { return memory_; }
  Arena NewArena() { return Arena(memory_); }
  void EndFrame(Arena::Keep keep) {
    marks_.clear();
    scratch_.Reset(keep);
  }

 private:
  static constexpr Index kLightGrain = 2048;
  static constexpr Index kHeavyGrain = 32;
  static constexpr Index kSearchGrain = 2;
  static constexpr Index kScanBlock = 4096;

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
  template <class Kernel>
  static void RunWide(const Kernel& kernel, Index begin, Index end) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) return RunAvx512(kernel, begin, end);
    if (__builtin_cpu_supports("avx2")) return RunAvx2(kernel, begin, end);
#endif
    Run(kernel, begin, end);
  }

  MemoryBudget* memory_;
  Arena scratch_;
  std::vector<std::chrono::steady_clock::time_point> marks_;
};

}  // namespace facet::cpu
