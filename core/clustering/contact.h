#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/math/portable.h"

namespace facet {

struct GroupPair {
  Index a, b;  // a < b

  FACET_HD static GroupPair Of(Index one, Index other) { return {Min(one, other), Max(one, other)}; }
  FACET_HD bool operator==(GroupPair other) const { return a == other.a && b == other.b; }
};

// Two groups of samples that are linked, a < b, and a sum over the links between them.
template <class Sum>
struct Contact {
  Index a, b;
  Sum sum;

  // Takes in more of the same two groups' links.
  FACET_HD void operator+=(const Contact& other) { a = other.a, b = other.b, sum += other.sum; }
};

// Disjoint sets for the host's sequential merges.
class Forest {
 public:
  explicit Forest(std::size_t size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0); }

  Index Find(Index i) {
    for (; parent_[i] != i; i = parent_[i]) parent_[i] = parent_[parent_[i]];
    return i;
  }
  // Both are roots.
  void Attach(Index child, Index parent) { parent_[child] = parent; }

  // Numbers the trees whose root passes `keep` in order of root, and gives each member its tree's number or kNone.
  template <class Keep>
  std::vector<Index> Number(Keep keep, Index& count) {
    std::vector<Index> numbers(parent_.size(), kNone);
    count = 0;
    for (Index i = 0; i < parent_.size(); ++i) {
      if (parent_[i] == i && keep(i)) numbers[i] = count++;
    }
    for (Index i = 0; i < parent_.size(); ++i) numbers[i] = numbers[Find(i)];
    return numbers;
  }

 private:
  std::vector<Index> parent_;
};

// Makes contacts ones between roots, one for each pair, in order.
template <class Sum>
void PoolContacts(Forest& forest, std::vector<Contact<Sum>>& contacts) {
  // Most keep their ends, and so their order; only the rest need sorting.
  std::vector<std::pair<std::uint64_t, Index>> order, moved;
  order.reserve(contacts.size());
  for (Index i = 0; i < contacts.size(); ++i) {
    const Index a = forest.Find(contacts[i].a), b = forest.Find(contacts[i].b);
    if (a == b) continue;
    const std::uint64_t ends = std::uint64_t{Min(a, b)} << 32 | Max(a, b);
    const bool in_order = a == contacts[i].a && b == contacts[i].b && (order.empty() || order.back().first <= ends);
    (in_order ? order : moved).emplace_back(ends, i);
  }
  std::ranges::sort(moved);
  const auto middle = order.insert(order.end(), moved.begin(), moved.end());
  std::ranges::inplace_merge(order, middle);
  std::vector<Contact<Sum>> pooled;
  pooled.reserve(order.size());
  for (const auto& [ends, i] : order) {
    const auto a = static_cast<Index>(ends >> 32), b = static_cast<Index>(ends);
    if (!pooled.empty() && pooled.back().a == a && pooled.back().b == b) {
      pooled.back().sum += contacts[i].sum;
    } else {
      pooled.push_back({a, b, contacts[i].sum});
    }
  }
  contacts = std::move(pooled);
}

}  // namespace facet
