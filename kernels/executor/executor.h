#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "kernels/executor/arena.h"
#include "kernels/executor/span.h"

#ifdef FACET_GPU
#include "kernels/executor/cuda_backend.h"
#else
#include "kernels/executor/cpu_backend.h"
#endif

namespace facet::FACET_BACKEND {

// What a stage runs on: the back end's loops, sorts and scans, and memory that lasts a frame or a scope.
// Work is done in the order asked for. On a GPU only a scan, a download and Wait wait for it.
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
  // Host copies of several arrays, for one wait.
  template <class... T>
  std::tuple<std::vector<T>...> DownloadAll(Span<T>... arrays) {
    const std::tuple landed{std::span(CopyOut(arrays), arrays.size())...};
    Wait();
    return std::apply([](auto... host) { return std::tuple{std::vector<T>(host.begin(), host.end())...}; }, landed);
  }
  template <class T>
  std::vector<T> Download(Span<T> values) {
    return std::get<0>(DownloadAll(values));
  }

  // Ends every allocation. The buffers of a large map go back to the device's budget after a frame that had no use for
  // them, such as one in which nothing was done.
  void EndFrame() {
    const Arena::Keep keep{.usual = kKeepBytes, .most = memory()->limit() / 16};
    Backend::EndFrame(keep);
    lasting_.Reset(keep);
  }

 private:
  Arena lasting_ = NewArena();
};

struct ScratchScope : Arena::Scope {
  explicit ScratchScope(Backend& backend) : Scope(backend.scratch()) {}
};

}  // namespace facet::FACET_BACKEND
