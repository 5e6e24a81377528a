#include "server/buffer_budget.h"

#include <algorithm>

namespace facet::server {

BufferBudget::BufferBudget(std::uint64_t limit, std::function<void()> on_grant)
    : limit_(limit),
      on_grant_(std::move(on_grant)),
      reserve_free_(limit - largest_claim()),
      common_free_(largest_claim()) {}

std::uint64_t BufferBudget::in_use() const {
  const std::lock_guard lock(mutex_);
  return limit_ - reserve_free_ - common_free_;
}

std::unique_ptr<BufferBudget::Claim> BufferBudget::Request(std::string client, std::uint64_t bytes) {
  auto claim = std::make_unique<Claim>(*this, std::move(client), bytes);
  const std::lock_guard lock(mutex_);
  waiting_.push_back(claim.get());
  const int granted = GrantWaiting();
  if (granted > (claim->granted() ? 1 : 0)) on_grant_();
  return claim;
}

void BufferBudget::Release(Claim& claim) {
  const std::lock_guard lock(mutex_);
  if (claim.granted()) {
    *claim.pool_ += claim.bytes_;
    if ((held_[claim.client_] -= claim.bytes_) == 0) held_.erase(claim.client_);
  } else {
    waiting_.remove(&claim);
  }
  if (GrantWaiting() > 0) on_grant_();
}

int BufferBudget::GrantWaiting() {
  int granted = 0;
  const auto grant = [&](Claim* claim, std::uint64_t& pool) {
    pool -= claim->bytes_;
    held_[claim->client_] += claim->bytes_;
    claim->pool_ = &pool;
    ++granted;
  };
  // A frame that would take most of the reserve is not what it is kept for.
  const std::uint64_t largest_in_reserve = (limit_ - largest_claim()) / 2;
  for (auto it = waiting_.begin(); it != waiting_.end();) {
    const bool fits = HeldBy(*it) == 0 && (*it)->bytes_ <= std::min(reserve_free_, largest_in_reserve);
    if (fits) grant(*it, reserve_free_);
    it = fits ? waiting_.erase(it) : std::next(it);
  }
  while (!waiting_.empty()) {
    const auto next = std::ranges::min_element(waiting_, {}, [&](const Claim* claim) { return HeldBy(claim); });
    if ((*next)->bytes_ > common_free_) break;  // Smaller ones wait behind it, or it might wait for ever.
    grant(*next, common_free_);
    waiting_.erase(next);
  }
  return granted;
}

std::uint64_t BufferBudget::HeldBy(const Claim* claim) const {
  const auto held = held_.find(claim->client_);
  return held == held_.end() ? 0 : held->second;
}

}  // namespace facet::server
