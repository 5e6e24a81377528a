#pragma once

#include <algorithm>
#include <cub/util_type.cuh>
#include <vector>

namespace cub {

struct DeviceRadixSort {
  // Stable, and blind to the other bits. Either buffer may end up with the result, and the other holds rubbish.
  template <class Key, class Value>
  static cudaError_t SortPairs(void* space, std::size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                               unsigned count, int begin_bit, int end_bit, cudaStream_t stream) {
    constexpr int kBits = 8 * sizeof(Key);
    if (begin_bit >= end_bit || end_bit > kBits) return cudaErrorInvalidValue;
    const Key* const given_keys = keys.Current();
    const Value* const given_values = values.Current();
    const int passes = space == nullptr ? 0 : (end_bit - begin_bit + 7) / 8;
    keys.selector ^= passes % 2, values.selector ^= passes % 2;
    return facet::emulator::EnqueueCub(space, bytes, count, stream, [=] {
      const Key mask = ~Key{0} >> (kBits - end_bit) >> begin_bit << begin_bit;
      std::vector<std::pair<Key, Value>> pairs(count);
      for (unsigned i = 0; i < count; ++i) pairs[i] = {given_keys[i], given_values[i]};
      std::ranges::stable_sort(pairs, {}, [=](const auto& pair) { return pair.first & mask; });
      for (unsigned i = 0; i < count; ++i) keys.Current()[i] = pairs[i].first, values.Current()[i] = pairs[i].second;
      facet::emulator::Poison(keys.Alternate(), count * sizeof(Key));
      facet::emulator::Poison(values.Alternate(), count * sizeof(Value));
    });
  }
};

}  // namespace cub
