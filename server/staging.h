#pragma once

#include <cstddef>
#include <memory_resource>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

namespace facet::server {

// Equal blocks for frames' data. A reserve of a device's staging memory is taken at the start and kept to the end, and
// past it blocks come from the heap. Sessions call this under their locks, where they must never enter a GPU's driver:
// any of its calls may stall the workers, and blocks for good once the GPU hangs.
class BlockPool {
 public:
  static constexpr std::size_t kBlockBytes = 256 << 10;

  BlockPool(std::pmr::memory_resource* source, std::size_t reserve_bytes);
  ~BlockPool();

  // Throws std::bad_alloc.
  char* Take();
  void Give(char* block);

 private:
  std::pmr::memory_resource* const source_;
  std::span<char> reserve_;
  std::mutex mutex_;
  std::vector<char*> spare_;  // Of the reserve.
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
