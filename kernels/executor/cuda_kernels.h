#pragma once

#include <cub/util_type.cuh>

#include "kernels/executor/ordered_sum.h"
#include "kernels/executor/span.h"

// The kernels behind the CUDA back end's loops. Most arrays of a frame are far too short to fill a GPU, so each is one
// launch and keeps its chain of dependent reads short.
namespace facet::gpu {

inline constexpr Index kWarp = 32;

// Where the launch allows it, a kernel is set up while the one before it runs, and waits here for that one's results.
__device__ inline void AwaitEarlierKernels() {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// `Team` neighbouring threads make each call.
template <Index Team, class Kernel>
__global__ void RunKernel(Index count, const __grid_constant__ Kernel kernel) {
  AwaitEarlierKernels();
  const Index i = blockIdx.x * (blockDim.x / Team) + threadIdx.x / Team;
  if (i < count) kernel(i);
}

inline constexpr Index kSumWarps = 2;

// A warp for each range and a thread for each subrange.
template <class Sum, class RangeOf, class Add>
__global__ void SumKernel(Span<Sum> sums, const __grid_constant__ RangeOf range_of, const __grid_constant__ Add add) {
  static_assert(Subranges::kMost == kWarp);
  __shared__ cub::Uninitialized<Sum[kSumWarps][kWarp]> shared;
  AwaitEarlierKernels();
  const Index warp = threadIdx.x / kWarp, lane = threadIdx.x % kWarp, r = blockIdx.x * kSumWarps + warp;
  if (r >= sums.size()) return;
  Sum* const parts = shared.Alias()[warp];
  const Subranges subranges(range_of(r));
  if (subranges.Has(lane)) parts[lane] = subranges.SumOf<Sum>(lane, add);
  const Index count = CountBits(__ballot_sync(~0u, subranges.Has(lane)));
  __syncwarp();
  if (lane > 0) return;
  Sum sum{};
  for (Index subrange = 0; subrange < count; ++subrange) sum += parts[subrange];
  sums[r] = sum;
}

}  // namespace facet::gpu
