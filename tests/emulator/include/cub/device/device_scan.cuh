#pragma once

#include <cub/util_type.cuh>
#include <numeric>

namespace cub {

struct DeviceScan {
  template <class T>
  static cudaError_t InclusiveSum(void* space, std::size_t& bytes, const T* in, T* out, unsigned count,
                                  cudaStream_t stream) {
    return facet::emulator::EnqueueCub(space, bytes, count, stream, [=] { std::partial_sum(in, in + count, out); });
  }
};

}  // namespace cub
