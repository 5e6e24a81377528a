#include <cub/device/device_radix_sort.cuh>

#include "kernels/executor/cuda_backend.h"

// A radix sort of a short array is all launches: two for each byte of the key, and three more. Such an array is sorted
// by counting what comes before each element, first in its tile and then in the sorted runs beside its own.
namespace facet::gpu {
namespace {

constexpr Index kTile = 256;
constexpr Index kRunsMerged = 8;
constexpr Index kMostCountedPerByte = 65'536;

template <class Key>
struct Pairs {
  Span<Key> keys;
  Span<Index> values;
};

// May sort in place.
template <class Key>
__global__ void SortTiles(Pairs<Key> from, Pairs<Key> to) {
  __shared__ Key keys[kTile];
  AwaitEarlierKernels();
  const Index first = blockIdx.x * kTile, own = threadIdx.x;
  const bool present = first + own < from.keys.size();
  const Key key = keys[own] = present ? from.keys[first + own] : ~Key{0};
  const Index value = present ? from.values[first + own] : 0;
  __syncthreads();
  Index place = first;
#pragma unroll 32
  for (Index other = 0; other < kTile; ++other) place += other < own ? keys[other] <= key : keys[other] < key;
  if (present) to.keys[place] = key, to.values[place] = value;
}

// The binary searches of all the runs advance together, so that their reads overlap.
template <class Key>
__global__ void MergeRuns(Pairs<Key> from, Pairs<Key> to, Index length) {
  AwaitEarlierKernels();
  const Index i = blockIdx.x * kTile + threadIdx.x, size = from.keys.size();
  if (i >= size) return;
  const Key key = from.keys[i];
  const Index value = from.values[i], first = i & ~(length * kRunsMerged - 1);
  Index before[kRunsMerged] = {};
  // The step of 1 comes twice, since a whole run may come before.
  for (Index reach = length; reach > 0; reach /= 2) {
    const Index step = Max(reach / 2, 1u);
#pragma unroll
    for (Index run = 0; run < kRunsMerged; ++run) {
      const Index at = first + run * length + before[run] + step - 1;
      const Key other = from.keys[Min(at, size - 1)];
      before[run] += (at < size) & ((other < key) | ((other == key) & (at < i))) ? step : 0;
    }
  }
  Index place = first;
  for (const Index count : before) place += count;
  to.keys[place] = key, to.values[place] = value;
}

template <class Key>
void CopyPairs(Backend& backend, Pairs<Key> from, Pairs<Key> to) {
  backend.ForEach(from.keys.size(),
                  [=] __device__(Index i) { to.keys[i] = from.keys[i], to.values[i] = from.values[i]; });
}

}  // namespace

template <class Key>
void Backend::Sort(Span<Key> keys, Span<Index> values, int key_bits) {
  const Index size = keys.size();
  if (size == 0 || key_bits == 0) return;
  const Arena::Scope scope(scratch_);
  Pairs<Key> given{keys, values}, spare{{static_cast<Key*>(scratch_.Allocate(keys.bytes())), size},
                                        {static_cast<Index*>(scratch_.Allocate(values.bytes())), size}};
  if (size <= kMostCountedPerByte * CeilDiv(key_bits, 8)) {
    Pairs<Key> from = given, to = spare;
    for (Index length = kTile; length < size; length *= kRunsMerged) std::swap(from, to);  // To end in `given`.
    Launch(SortTiles<Key>, CeilDiv(size, kTile), kTile, given, from);
    for (Index length = kTile; length < size; length *= kRunsMerged, std::swap(from, to)) {
      Launch(MergeRuns<Key>, CeilDiv(size, kTile), kTile, from, to, length);
    }
    return;
  }

  cub::DoubleBuffer<Key> key_pair(keys.data(), spare.keys.data());
  cub::DoubleBuffer<Index> value_pair(values.data(), spare.values.data());
  std::size_t bytes = 0;
  Check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, key_pair, value_pair, size, 0, key_bits, stream_.get()));
  void* const space = scratch_.Allocate(bytes);
  Check(cub::DeviceRadixSort::SortPairs(space, bytes, key_pair, value_pair, size, 0, key_bits, stream_.get()));
  if (key_pair.Current() != keys.data()) CopyPairs(*this, spare, given);
}

void Backend::SortByKey(Span<std::uint64_t> keys, Span<Index> values, int key_bits) { Sort(keys, values, key_bits); }

void Backend::SortByKey(Span<Index> keys, Span<Index> values, int key_bits) { Sort(keys, values, key_bits); }

}  // namespace facet::gpu
