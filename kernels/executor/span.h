#pragma once

#include <cassert>

#include "kernels/math/bits.h"

namespace facet::FACET_BACKEND {

// A view of the executor's memory. Only kernels can index it, so nvcc rejects host code that would read the GPU's.
template <class T>
class Span {
 public:
  Span() = default;
  FACET_HD Span(T* data, Index size) : data_(data), size_(size) {}

  FACET_KERNEL T& operator[](Index i) const {
    assert(i < size_);
    return data_[i];
  }
  FACET_HD T* data() const { return data_; }
  FACET_HD Index size() const { return size_; }
  FACET_HD bool empty() const { return size_ == 0; }
  FACET_HD std::size_t bytes() const { return std::size_t{size_} * sizeof(T); }
  FACET_HD Span Slice(Index first, Index count) const { return {data_ + first, count}; }

 private:
  T* data_ = nullptr;
  Index size_ = 0;
};

}  // namespace facet::FACET_BACKEND
