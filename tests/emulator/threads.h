#pragma once

#include <array>
#include <cstdint>

#include "absl/functional/function_ref.h"

// The threads of a kernel, on the device. Each is a fiber, so blocks, warps and lanes take turns, in a shuffled order.
namespace facet::emulator {

inline constexpr unsigned kWarpSize = 32;

struct Dimension {
  unsigned x = 0;
};
inline Dimension thread_index, block_index, block_size, grid_size;

// An overlapped launch may start before earlier kernels end, so each of its threads must call AwaitEarlierKernels.
void RunGrid(unsigned blocks, unsigned threads, bool overlapped, absl::FunctionRef<void()> kernel);

// Each warp collective: returns every lane's value once all have offered theirs, which they must from one line.
const std::array<std::uint64_t, kWarpSize>& Exchange(unsigned mask, std::uint64_t value, int line);
void Barrier(int line);
// Lets the warp's other lanes run.
void Yield();
void AwaitEarlierKernels();

}  // namespace facet::emulator
