#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace facet::server {

// Bounds the bytes of frames and answers held for all clients. A frame claims its whole size before its data is read,
// so half-sent frames cannot deadlock; a claim is only a number, and allocates nothing.
//
// An eighth of the limit is kept for the first frame of each client, so that neither a flood nor a few huge maps can
// shut a robot out. Claims on the rest are granted to whichever client holds least.
class BufferBudget {
 public:
  // Released, or given up, when destroyed.
  class Claim {
   public:
    Claim(BufferBudget& budget, std::string client, std::uint64_t bytes)
        : budget_(budget), client_(std::move(client)), bytes_(bytes) {}
    ~Claim() { budget_.Release(*this); }

    bool granted() const { return pool_ != nullptr; }

   private:
    friend BufferBudget;
    BufferBudget& budget_;
    const std::string client_;
    const std::uint64_t bytes_;
    std::atomic<std::uint64_t*> pool_ = nullptr;
  };

  // `on_grant` is called, under a lock, when a claim that had to wait is granted.
  BufferBudget(std::uint64_t limit, std::function<void()> on_grant);

  std::uint64_t largest_claim() const { return limit_ - limit_ / 8; }
  std::uint64_t in_use() const;

  // At most largest_claim() bytes.
  std::unique_ptr<Claim> Request(std::string client, std::uint64_t bytes);

 private:
  void Release(Claim& claim);
  // Returns how many were granted.
  int GrantWaiting();
  std::uint64_t HeldBy(const Claim* claim) const;

  const std::uint64_t limit_;
  const std::function<void()> on_grant_;
  mutable std::mutex mutex_;
  std::uint64_t reserve_free_, common_free_;
  std::map<std::string, std::uint64_t> held_;
  std::list<Claim*> waiting_;
};

}  // namespace facet::server
