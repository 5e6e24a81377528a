#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>

namespace facet::server {

// Whose share a frame draws on: a host and its credential, a client there, and one of that client's streams.
using Share = std::array<std::string, 3>;

// Start-time fair queueing at each level of a Share in turn, so that neither more streams nor more connections gain
// anything. Whoever has been served least goes next, so a light client waits only for the first free worker.
// An Item has `share` and `cost()`. Each operation is linear in the number of clients with frames waiting.
template <class Item>
class FairQueue {
 public:
  using Pointer = std::shared_ptr<Item>;

  std::size_t size() const { return root_.size; }

  void Push(Pointer item) {
    Node* node = &root_;
    for (const std::string& key : item->share) {
      ++node->size;
      Node& child = node->children[key];
      if (child.size == 0) {
        child.served = std::max(child.served, node->clock);  // Idle time earns no credit.
        child.ticket = ++tickets_;
      }
      node = &child;
    }
    ++node->size;
    node->items.push_back(std::move(item));
  }

  // The fairest item that is `allowed` and first in its stream, or null.
  template <class Allowed>
  Pointer Pop(const Allowed& allowed) {
    Pointer item = Find(root_, allowed);
    if (item) Remove(root_, item->share, *item, item->cost());
    return item;
  }

  // Takes an item out at no cost to its share. False if it is not waiting.
  bool Withdraw(const Item& item) { return Remove(root_, item.share, item, 0); }

 private:
  // A newcomer's turn moves the clock on by at most this much, so that no endless line of them can hold it still.
  static constexpr std::uint64_t kMaxNudge = 100'000;

  struct Node {
    std::uint64_t served = 0;  // On its parent's clock.
    std::uint64_t clock = 0;   // Where a child that wakes starts from.
    std::uint64_t ticket = 0;  // Orders equals by how long they have waited.
    bool is_new = true;
    std::size_t size = 0;
    std::map<std::string, Node> children;
    std::deque<Pointer> items;
  };

  template <class Allowed>
  static Pointer Find(const Node& node, const Allowed& allowed) {
    if (!node.items.empty()) return allowed(*node.items.front()) ? node.items.front() : nullptr;
    const Node* best = nullptr;
    Pointer found;
    for (const auto& [key, child] : node.children) {
      if (child.size == 0) continue;
      if (best && std::pair(child.served, child.ticket) > std::pair(best->served, best->ticket)) continue;
      if (Pointer item = Find(child, allowed)) {
        best = &child;
        found = std::move(item);
      }
    }
    return found;
  }

  bool Remove(Node& node, std::span<const std::string> path, const Item& item, std::uint64_t cost) {
    if (path.empty()) {
      if (std::erase_if(node.items, [&](const Pointer& p) { return p.get() == &item; }) == 0) return false;
    } else {
      const auto child = node.children.find(path.front());
      if (child == node.children.end() || !Remove(child->second, path.subspan(1), item, cost)) return false;
      if (cost > 0) Charge(node, child->second, cost);
    }
    // Debts are kept while anyone is waiting, or a client could shed its own by sending one frame at a time.
    --node.size;
    std::erase_if(node.children, [&](const auto& entry) {
      return entry.second.size == 0 && (node.size == 0 || entry.second.served <= node.clock);
    });
    return true;
  }

  void Charge(Node& parent, Node& child, std::uint64_t cost) {
    parent.clock = std::max(parent.clock, child.served);
    if (child.is_new) {
      const auto others = std::ranges::count_if(parent.children, [](const auto& c) { return c.second.size > 0; });
      parent.clock += std::min(cost, kMaxNudge) / (others + 1);
    }
    child.is_new = false;
    child.served += cost;
    child.ticket = ++tickets_;
  }

  Node root_;
  std::uint64_t tickets_ = 0;
};

}  // namespace facet::server
