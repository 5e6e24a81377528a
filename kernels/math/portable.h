#pragma once

#include <cstddef>
#include <cstdint>

// Pipeline sources are compiled twice: by the C++ compiler into facet::cpu, and by nvcc into facet::gpu.
//   FACET_GPU     is defined for facet::gpu. Test it, not __CUDACC__, so that tests/emulator runs the same code.
//   FACET_HD      marks maths that both host and kernels call.
//   FACET_KERNEL  marks lambdas and functions that touch the executor's memory.
//   FACET_SIMD    precedes a loop whose passes are independent; it takes OpenMP clauses.
//   FACET_ROLLED  precedes a short loop that a CPU should vectorise, which unrolling it first would prevent.
#define FACET_PRAGMA(text) _Pragma(#text)
#ifdef __CUDACC__
#define FACET_GPU
#endif
#ifdef FACET_GPU
#define FACET_BACKEND gpu
#define FACET_HD __host__ __device__
#define FACET_KERNEL __device__
#define FACET_SIMD(...)
#define FACET_UNROLL FACET_PRAGMA(unroll)
#define FACET_ROLLED FACET_UNROLL
#else
#define FACET_BACKEND cpu
#define FACET_HD
#define FACET_KERNEL
#define FACET_SIMD(...) FACET_PRAGMA(omp simd __VA_ARGS__)
#define FACET_UNROLL FACET_PRAGMA(GCC unroll 16)
#define FACET_ROLLED FACET_PRAGMA(GCC unroll 1)
#endif

namespace facet {

using Index = std::uint32_t;
inline constexpr Index kNone = ~Index{0};
inline constexpr float kHuge = 3e38f;

// By value, because a kernel cannot bind a reference to a host constant as std::min would.
template <class T>
FACET_HD constexpr T Min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
FACET_HD constexpr T Max(T a, T b) {
  return a < b ? b : a;
}
template <class T>
FACET_HD constexpr T Clamp(T value, T low, T high) {
  return Min(Max(value, low), high);
}
template <class T>
FACET_HD constexpr T Square(T value) {
  return value * value;
}
FACET_HD constexpr Index CeilDiv(Index a, Index b) { return a / b + (a % b != 0); }

}  // namespace facet
