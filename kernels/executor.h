#pragma once

#include <span>
#include <vector>

#include "kernels/arena.h"
#include "kernels/span.h"

#ifdef __CUDACC__
#include "kernels/cuda_backend.h"
#else
#include "kernels/cpu_backend.h"
#endif

namespace facet::FACET_BACKEND {

// What a stage runs on: the back end's loops, sorts and scans, and memory that lasts a frame or a scope.
// Work is done in the order asked for. On a GPU only Download and Wait wait for it.
class Executor : public Backend {
 public:
  using Backend::Backend;

  // Uninitialised; lasts until the frame ends.
  template <class T>
  Span<T> Allocate(Index size) {
    return {static_cast<T*>(lasting_.Allocate(std::size_t{size} * sizeof(T))), size};
  }
  // Uninitialised; lasts until the innermost ScratchScope ends.
  template <class T>
  Span<T> Scratch(Index size) {
    return {static_cast<T*>(scratch().Allocate(std::size_t{size} * sizeof(T))), size};
  }
  // A scratch copy of host values.
  template <class T>
  Span<T> Upload(const std::vector<T>& values) {
    const Span<T> copy = Scratch<T>(values.size());
    CopyIn(copy.data(), values.data(), copy.bytes());
    return copy;
  }
  template <class T>
  std::vector<T> Download(Span<T> values) {
    std::vector<T> copy(values.size());
    CopyOut(copy.data(), values.data(), values.bytes());
    return copy;
  }
  template <class T>
  T Download(Span<T> values, Index i) {
    T copy;
    CopyOut(&copy, values.data() + i, sizeof(T));
    return copy;
  }

  // Ends every allocation. A worker keeps its buffers up to a size; those of a large map go back to the device's
  // budget.
  void EndFrame() {
    const std::size_t keep_bytes = Min(kKeepBytes, memory()->limit() / 16);
    Backend::EndFrame(keep_bytes);
    lasting_.Reset(keep_bytes);
  }

 private:
  static constexpr std::size_t kKeepBytes = std::size_t{192} << 20;

  Arena lasting_{memory()};
};

class ScratchScope {
 public:
  explicit ScratchScope(Backend& backend) : arena_(backend.scratch()), mark_(arena_.mark()) {}
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;
  ~ScratchScope() { arena_.Rewind(mark_); }

 private:
  Arena& arena_;
  Arena::Mark mark_;
};

}  // namespace facet::FACET_BACKEND
