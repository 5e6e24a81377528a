#pragma once

#include <cub/block/block_scan.cuh>

#include "kernels/executor/atomic.h"
#include "kernels/executor/ordered_sum.h"
#include "kernels/executor/span.h"

// The kernels behind the CUDA back end's loops. Most arrays of a frame are far too short to fill a GPU, so each is one
// launch and keeps its chain of dependent reads short.
namespace facet::gpu {

inline constexpr Index kWarp = 32;

// Where the launch allows it, a kernel is set up while the one before it runs, and waits here for that one's results.
__device__ inline void AwaitEarlierKernels() {
#if __CUDA_ARCH__ >= 900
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

// A warp for each range and a thread for each strand.
template <class Sum, class RangeOf, class Add>
__global__ void SumKernel(Span<Sum> sums, const __grid_constant__ RangeOf range_of, const __grid_constant__ Add add) {
  static_assert(Strands::kMost == kWarp);
  __shared__ cub::Uninitialized<Sum[kSumWarps][kWarp]> shared;
  AwaitEarlierKernels();
  const Index warp = threadIdx.x / kWarp, lane = threadIdx.x % kWarp, r = blockIdx.x * kSumWarps + warp;
  if (r >= sums.size()) return;
  Sum* const parts = shared.Alias()[warp];
  const Strands strands(range_of(r));
  if (strands.Has(lane)) parts[lane] = strands.SumOf<Sum>(lane, add);
  const Index count = CountBits(__ballot_sync(~0u, strands.Has(lane)));
  __syncwarp();
  if (lane > 0) return;
  Sum sum{};
  for (Index strand = 0; strand < count; ++strand) sum += parts[strand];
  sums[r] = sum;
}

// A scan has no more blocks than a block has threads.
inline constexpr Index kScanThreads = 512;

struct ScanState {
  Span<Index> sizes;
  Index stretch;  // The items of one block.
  // Each block's total, below the number of the scan that wrote it, so that nothing needs clearing.
  unsigned long long* totals;
  Index number;
  Index* total;
};

// Each block sums its stretch, says so, and collects the sums of the blocks before it. As in CUB's own scan, that
// relies on blocks starting in order.
template <class SizeOf, class Place>
__global__ void __launch_bounds__(kScanThreads)
    ScanKernel(ScanState scan, const __grid_constant__ SizeOf size_of, const __grid_constant__ Place place) {
  using BlockScan = cub::BlockScan<Index, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ BlockScan::TempStorage shared;
  const auto block_sum = [&](Index value, Index& before) {
    Index total = 0;
    BlockScan(shared).ExclusiveSum(value, before, total);
    __syncthreads();
    return total;
  };
  AwaitEarlierKernels();
  const Index first = blockIdx.x * scan.stretch, end = Min(first + scan.stretch, scan.sizes.size());
  Index own = 0, before = 0;
  for (Index i = first + threadIdx.x; i < end; i += kScanThreads) own += scan.sizes[i] = size_of(i);
  own = block_sum(own, before);
  if (threadIdx.x == 0) AtomicStore(scan.totals[blockIdx.x], static_cast<unsigned long long>(scan.number) << 32 | own);

  unsigned long long earlier = 0;
  while (threadIdx.x < blockIdx.x && earlier >> 32 != scan.number) earlier = AtomicLoad(scan.totals[threadIdx.x]);
  Index passed = block_sum(static_cast<Index>(earlier), before);
  if (blockIdx.x + 1 == gridDim.x && threadIdx.x == 0) *scan.total = passed + own;
  for (Index tile = first; tile < end; tile += kScanThreads) {
    const Index i = tile + threadIdx.x, size = i < end ? scan.sizes[i] : 0;
    const Index in_tile = block_sum(size, before);
    if (i < end) place(i, passed + before, size);
    passed += in_tile;
  }
}

}  // namespace facet::gpu
