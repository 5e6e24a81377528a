#pragma once

#include <atomic>

#include "kernels/math/portable.h"

#ifdef FACET_GPU
#include <cuda/atomic>
#endif

// Integers only: their sums do not depend on the order of arrival.
namespace facet::FACET_BACKEND {

#ifdef FACET_GPU
template <class T>
using AtomicRef = ::cuda::atomic_ref<T, ::cuda::thread_scope_device>;
#define FACET_RELAXED ::cuda::std::memory_order_relaxed
#else
template <class T>
using AtomicRef = std::atomic_ref<T>;
#define FACET_RELAXED std::memory_order_relaxed
#endif

template <class T>
FACET_KERNEL T AtomicLoad(T& place) {
  return AtomicRef<T>(place).load(FACET_RELAXED);
}
template <class T>
FACET_KERNEL void AtomicStore(T& place, T value) {
  AtomicRef<T>(place).store(value, FACET_RELAXED);
}
// Returns the value before.
template <class T>
FACET_KERNEL T AtomicAdd(T& place, T value) {
  return AtomicRef<T>(place).fetch_add(value, FACET_RELAXED);
}
// On failure, `expected` becomes the value found.
template <class T>
FACET_KERNEL bool AtomicReplace(T& place, T& expected, T value) {
  return AtomicRef<T>(place).compare_exchange_strong(expected, value, FACET_RELAXED);
}

}  // namespace facet::FACET_BACKEND
