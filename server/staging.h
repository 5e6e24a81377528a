#pragma once

#include <cstddef>
#include <memory_resource>
#include <mutex>
#include <string_view>
#include <vector>

namespace facet::server {

// Equal blocks of a device's staging memory. Pinned memory is slow to get, so some freed blocks are kept.
class BlockPool {
 public:
  static constexpr std::size_t kBlockBytes = 256 << 10;

  BlockPool(std::pmr::memory_resource* source, std::size_t spare_bytes)
      : source_(source), max_spare_(spare_bytes / kBlockBytes) {}
  ~BlockPool();

  // Throws what the source does.
  char* Take();
  void Give(char* block);

 private:
  std::pmr::memory_resource* const source_;
  const std::size_t max_spare_;
  std::mutex mutex_;
  std::vector<char*> spare_;
};

// A frame's points, which take memory only as they arrive.
class StagedBytes {
 public:
  explicit StagedBytes(BlockPool& pool) : pool_(pool) {}
  StagedBytes(const StagedBytes&) = delete;
  StagedBytes& operator=(const StagedBytes&) = delete;
  ~StagedBytes() { Clear(); }

  static std::size_t MemoryFor(std::size_t bytes) {
    return (bytes + BlockPool::kBlockBytes - 1) / BlockPool::kBlockBytes * BlockPool::kBlockBytes;
  }

  void Append(std::string_view bytes);
  void Clear();
  std::size_t size() const { return size_; }
  std::vector<std::string_view> Chunks() const;

 private:
  BlockPool& pool_;
  std::vector<char*> blocks_;
  std::size_t size_ = 0;
};

}  // namespace facet::server
