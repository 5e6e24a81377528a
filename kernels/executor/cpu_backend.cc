#include "kernels/executor/cpu_backend.h"

#include <hwy/contrib/sort/vqsort.h>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "kernels/executor/executor.h"

namespace facet::cpu {
namespace {

// Cuts an array into about one stretch a thread.
class Stretches {
 public:
  explicit Stretches(Index size)
      : size_(size), count_(std::clamp<Index>(size / 8192, 1, tbb::this_task_arena::max_concurrency())) {}

  Index count() const { return count_; }
  Index begin(Index stretch) const { return std::uint64_t{size_} * stretch / count_; }

  template <class Body>
  void ForEach(const Body& body) const {
    if (count_ == 1) return body(0, 0, size_);
    tbb::parallel_for(Index{0}, count_, [&](Index s) { body(s, begin(s), begin(s + 1)); });
  }

 private:
  Index size_, count_;
};

template <class T>
T* Take(Arena& arena, std::size_t count) {
  return static_cast<T*>(arena.Allocate(count * sizeof(T)));
}

// One stable counting pass: calls move(from, to) for each element, and returns where each bucket ends.
template <class BucketOf, class Move>
const Index* Distribute(Arena& arena, Index size, Index buckets, BucketOf bucket_of, Move move) {
  const Stretches stretches(size);
  Index* const next = Take<Index>(arena, std::size_t{buckets} * stretches.count());
  stretches.ForEach([=](Index s, Index begin, Index end) {
    Index* const counts = next + s * buckets;
    std::fill_n(counts, buckets, 0);
    for (Index i = begin; i < end; ++i) ++counts[bucket_of(i)];
  });
  for (Index b = 0, total = 0; b < buckets; ++b) {
    for (Index s = 0; s < stretches.count(); ++s) total += std::exchange(next[s * buckets + b], total);
  }
  stretches.ForEach([=](Index s, Index begin, Index end) {
    Index* const places = next + s * buckets;
    for (Index i = begin; i < end; ++i) move(i, places[bucket_of(i)]++);
  });
  return next + (stretches.count() - 1) * buckets;
}

}  // namespace

void Backend::ForRanges(Index count, Index grain, absl::FunctionRef<void(Index, Index)> body) {
  if (count <= grain) return body(0, count);
  tbb::parallel_for(tbb::blocked_range<Index>(0, count, grain), [&](auto range) { body(range.begin(), range.end()); });
}

std::vector<double> Backend::MillisecondsBetweenMarks() {
  std::vector<double> times;
  for (std::size_t mark = 1; mark < marks_.size(); ++mark) {
    times.push_back(std::chrono::duration<double, std::milli>(marks_[mark] - marks_[mark - 1]).count());
  }
  return times;
}

// A counting pass on the top bits in use makes buckets for the threads, and Highway's vector quicksort does the rest.
void Backend::SortByKey(Span<std::uint64_t> keys, Span<Index> values, int key_bits) {
  const ScratchScope scope(*this);
  const int bucket_bits = std::min(key_bits, keys.size() < 16'384 ? 0 : 11);
  const int shift = std::min(key_bits - bucket_bits, 63);
  const Index buckets = Index{1} << bucket_bits;
  auto* const pairs = Take<hwy::uint128_t>(scratch_, keys.size());
  const Index* const ends = Distribute(
      scratch_, keys.size(), buckets, [=](Index i) { return (keys[i] >> shift) & (buckets - 1); },
      [=](Index from, Index to) { pairs[to] = {.lo = values[from], .hi = keys[from]}; });
  ForRanges(buckets, 1, [&](Index first, Index last) {
    thread_local const hwy::Sorter sorter;
    for (Index b = first; b < last; ++b) {
      const Index begin = b == 0 ? 0 : ends[b - 1];
      if (ends[b] - begin > 1) sorter(pairs + begin, ends[b] - begin, hwy::SortAscending());
      for (Index i = begin; i < ends[b]; ++i) {
        keys[i] = pairs[i].hi;
        values[i] = static_cast<Index>(pairs[i].lo);
      }
    }
  });
}

void Backend::SortByKey(Span<Index> keys, Span<Index> values, int key_bits) {
  const ScratchScope scope(*this);
  const Index size = keys.size();
  const int passes = CeilDiv(key_bits, 12);
  Span<Index> other_keys(Take<Index>(scratch_, size), size), other_values(Take<Index>(scratch_, size), size);
  for (int pass = 0; pass < passes; ++pass) {
    const int bits = CeilDiv(key_bits, passes);
    const Index buckets = Index{1} << bits;
    Distribute(
        scratch_, size, buckets, [=](Index i) { return (keys[i] >> (pass * bits)) & (buckets - 1); },
        [=](Index from, Index to) {
          other_keys[to] = keys[from];
          other_values[to] = values[from];
        });
    std::swap(keys, other_keys);
    std::swap(values, other_values);
  }
  if (passes % 2 == 1) {
    Copy(other_keys.data(), keys.data(), keys.bytes());
    Copy(other_values.data(), values.data(), values.bytes());
  }
}

}  // namespace facet::cpu
