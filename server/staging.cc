#include "server/staging.h"

#include <algorithm>
#include <functional>

#include "server/log.h"

namespace facet::server {

BlockPool::BlockPool(std::pmr::memory_resource* source, std::size_t reserve_bytes) : source_(source) {
  const std::size_t bytes = reserve_bytes / kBlockBytes * kBlockBytes;
  try {
    if (bytes > 0) reserve_ = {static_cast<char*>(source_->allocate(bytes)), bytes};
  } catch (const std::exception& error) {
    Log(Level::kWarning, "no_staging_memory", {{"message", error.what()}});
  }
  for (std::size_t end = reserve_.size(); end > 0; end -= kBlockBytes) spare_.push_back(&reserve_[end - kBlockBytes]);
}

BlockPool::~BlockPool() {
  if (!reserve_.empty()) source_->deallocate(reserve_.data(), reserve_.size());
}

char* BlockPool::Take() {
  if (const std::lock_guard lock(mutex_); !spare_.empty()) {
    char* const block = spare_.back();
    spare_.pop_back();
    return block;
  }
  return new char[kBlockBytes];
}

void BlockPool::Give(char* block) {
  if (std::less()(block, reserve_.data()) || !std::less()(block, std::to_address(reserve_.end())))
    return delete[] block;
  const std::lock_guard lock(mutex_);
  spare_.push_back(block);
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
