#include "server/staging.h"

#include <algorithm>

namespace facet::server {

BlockPool::~BlockPool() {
  for (char* block : spare_) source_->deallocate(block, kBlockBytes);
}

char* BlockPool::Take() {
  if (const std::lock_guard lock(mutex_); !spare_.empty()) {
    char* const block = spare_.back();
    spare_.pop_back();
    return block;
  }
  return static_cast<char*>(source_->allocate(kBlockBytes));
}

void BlockPool::Give(char* block) {
  if (const std::lock_guard lock(mutex_); spare_.size() < max_spare_) return spare_.push_back(block);
  source_->deallocate(block, kBlockBytes);
}

void StagedBytes::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t used = size_ % BlockPool::kBlockBytes;
    if (used == 0) blocks_.push_back(pool_.Take());
    const std::size_t copied = bytes.copy(blocks_.back() + used, BlockPool::kBlockBytes - used);
    size_ += copied;
    bytes.remove_prefix(copied);
  }
}

void StagedBytes::Clear() {
  for (char* block : blocks_) pool_.Give(block);
  blocks_.clear();
  size_ = 0;
}

std::vector<std::string_view> StagedBytes::Chunks() const {
  std::vector<std::string_view> chunks;
  chunks.reserve(blocks_.size());
  for (const char* block : blocks_) {
    chunks.emplace_back(block, std::min(BlockPool::kBlockBytes, size_ - chunks.size() * BlockPool::kBlockBytes));
  }
  return chunks;
}

}  // namespace facet::server
