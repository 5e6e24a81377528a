#pragma once

#include <atomic>
#include <cstddef>
#include <memory_resource>
#include <stdexcept>
#include <vector>

namespace facet {

// Executors throw these, and a segmenter turns them into statuses.
struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct DeviceLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Memory that several workers draw on, up to a limit.
class MemoryBudget : public std::pmr::memory_resource {
 public:
  MemoryBudget(std::pmr::memory_resource* source, std::size_t limit) : source_(source), limit_(limit) {}

  std::size_t limit() const { return limit_; }
  std::size_t in_use() const { return in_use_; }

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::memory_resource* source_;
  std::size_t limit_;
  std::atomic<std::size_t> in_use_ = 0;
};

// A stack of buffers. It grows a slab at a time; once it has seen a frame, one as large needs no allocation.
class Arena {
 public:
  // Separate buffers each come from the source at their exact size, and go back as their scope ends. That is slow, but
  // lets a memory checker see each one's bounds and lifetime.
  enum class Buffers { kPacked, kSeparate };

  struct Mark {
    std::size_t slabs = 0, used = 0, total = 0;
  };

  // An arena keeps up to `usual` bytes from frame to frame, and up to `most` for as long as each frame needs them.
  struct Keep {
    std::size_t usual, most;
  };

  // Frees, when it ends, what was allocated since it began.
  class Scope {
   public:
    explicit Scope(Arena& arena) : arena_(arena), mark_(arena.top_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { arena_.Rewind(mark_); }

   private:
    Arena& arena_;
    Mark mark_;
  };

  explicit Arena(std::pmr::memory_resource* source, Buffers buffers = Buffers::kPacked)
      : source_(source), buffers_(buffers) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { Free(0); }

  void* Allocate(std::size_t bytes);
  // Makes the next slab at least this large, so that growing stacks do not fetch and return one slab after another.
  void Expect(std::size_t bytes) { next_slab_bytes_ = bytes > next_slab_bytes_ ? bytes : next_slab_bytes_; }
  void Rewind() { Rewind({}); }
  // Empties the arena, and gives back the memory that it may not keep.
  void Reset(Keep keep);

 private:
  struct Slab {
    std::byte* memory;
    std::size_t bytes;
  };

  void Rewind(Mark mark);
  void Free(std::size_t first_slab);

  std::pmr::memory_resource* source_;
  Buffers buffers_;
  std::vector<Slab> slabs_;
  Mark top_;
  std::size_t peak_ = 0;
  std::size_t next_slab_bytes_ = 0;
};

}  // namespace facet
