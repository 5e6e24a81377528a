#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "kernels/portable.h"

namespace facet {

// Two groups of samples that are linked, a < b, and a sum over the links between them.
template <class Sum>
struct Contact {
  Index a, b;
  Sum sum;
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
  std::vector<std::array<Index, 3>> order;
  for (Index i = 0; i < contacts.size(); ++i) {
    const Index a = forest.Find(contacts[i].a), b = forest.Find(contacts[i].b);
    if (a != b) order.push_back({Min(a, b), Max(a, b), i});
  }
  std::ranges::sort(order);
  std::vector<Contact<Sum>> pooled;
  for (const auto& [a, b, i] : order) {
    if (pooled.empty() || pooled.back().a != a || pooled.back().b != b) pooled.push_back({a, b, {}});
    pooled.back().sum += contacts[i].sum;
  }
  contacts = std::move(pooled);
}

}  // namespace facet
