#include "kernels/executor/arena.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace facet {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr std::size_t kMinSlabBytes = 1 << 20;

}  // namespace

void* MemoryBudget::do_allocate(std::size_t bytes, std::size_t alignment) {
  const std::size_t before = in_use_.fetch_add(bytes);
  absl::Cleanup refund = [&] { in_use_ -= bytes; };
  if (before + bytes > limit_) {
    throw OutOfMemory(absl::StrCat("out of memory: the frame needs ", bytes, " bytes more, with ", before,
                                   " in use of a memory budget of ", limit_));
  }
  void* memory = source_->allocate(bytes, alignment);
  std::move(refund).Cancel();
  return memory;
}

void MemoryBudget::do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
  source_->deallocate(memory, bytes, alignment);
  in_use_ -= bytes;
}

void* Arena::Allocate(std::size_t bytes) {
  if (buffers_ == Buffers::kSeparate) {
    slabs_.push_back({static_cast<std::byte*>(source_->allocate(bytes, kAlignment)), bytes});
    return slabs_[top_.slabs++].memory;
  }
  bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
  if (top_.slabs == 0 || top_.used + bytes > slabs_[top_.slabs - 1].bytes) {
    if (top_.slabs == slabs_.size() || slabs_[top_.slabs].bytes < bytes) {
      Free(top_.slabs);
      const std::size_t size = std::max({bytes, kMinSlabBytes, std::exchange(next_slab_bytes_, 0)});
      slabs_.push_back({static_cast<std::byte*>(source_->allocate(size, kAlignment)), size});
    }
    ++top_.slabs;
    top_.used = 0;
  }
  top_.total += bytes;
  peak_ = std::max(peak_, top_.total);
  return slabs_[top_.slabs - 1].memory + std::exchange(top_.used, top_.used + bytes);
}

void Arena::Rewind(Mark mark) {
  top_ = mark;
  if (buffers_ == Buffers::kSeparate) Free(mark.slabs);
}

void Arena::Reset(Keep keep) {
  Rewind();
  const std::size_t wanted = peak_ + peak_ / 8, allowed = std::min(std::max(keep.usual, 2 * wanted), keep.most);
  if (peak_ > 0 || next_slab_bytes_ > allowed) next_slab_bytes_ = 0;
  if (slabs_.size() > 1 && wanted <= allowed) next_slab_bytes_ = wanted;
  if (slabs_.size() > 1 || (slabs_.size() == 1 && slabs_[0].bytes > allowed)) Free(0);
  peak_ = 0;
}

void Arena::Free(std::size_t first_slab) {
  for (; slabs_.size() > first_slab; slabs_.pop_back()) {
    source_->deallocate(slabs_.back().memory, slabs_.back().bytes, kAlignment);
  }
}

}  // namespace facet
