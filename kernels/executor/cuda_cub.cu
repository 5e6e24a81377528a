// The back end's sorts and sums, which are CUB's. They are apart because its headers take long to compile.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "kernels/executor/cuda_backend.h"

namespace facet::gpu {

// Given no space, a CUB call only says how much it needs.
template <class Call>
void Backend::CallCub(const Call& call) {
  const Arena::Scope scope(scratch_);
  std::size_t bytes = 0;
  Check(call(nullptr, bytes));
  Check(call(scratch_.Allocate(bytes), bytes));
}

void Backend::InclusiveSum(Span<Index> values) {
  CallCub([&](void* space, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(space, bytes, values.data(), values.data(), values.size(), stream_.get());
  });
}

template <class Key>
void Backend::Sort(Span<Key> keys, Span<Index> values, int key_bits) {
  const Index size = keys.size();
  if (size == 0 || key_bits == 0) return;
  const Arena::Scope scope(scratch_);
  cub::DoubleBuffer<Key> key_pair(keys.data(), Take<Key>(size).data());
  cub::DoubleBuffer<Index> value_pair(values.data(), Take<Index>(size).data());
  CallCub([&](void* space, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(space, bytes, key_pair, value_pair, size, 0, key_bits, stream_.get());
  });
  if (key_pair.Current() != keys.data()) Copy(keys.data(), key_pair.Current(), keys.bytes());
  if (value_pair.Current() != values.data()) Copy(values.data(), value_pair.Current(), values.bytes());
}

void Backend::SortByKey(Span<std::uint64_t> keys, Span<Index> values, int key_bits) { Sort(keys, values, key_bits); }

void Backend::SortByKey(Span<Index> keys, Span<Index> values, int key_bits) { Sort(keys, values, key_bits); }

}  // namespace facet::gpu
