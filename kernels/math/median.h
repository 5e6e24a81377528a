#pragma once

#include <algorithm>
#include <functional>
#include <ranges>

namespace facet {

// The key that would be at `share` of the way through the items if they were sorted by it. Reorders them, and needs one
// at least.
template <class Items, class Key = std::identity>
auto Quantile(Items&& items, double share, Key key = {}) {
  const auto at = items.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(std::size(items)));
  std::ranges::nth_element(items, at, {}, key);
  return std::invoke(key, *at);
}

template <class Items, class Key = std::identity>
auto Median(Items&& items, Key key = {}) {
  return Quantile(items, 0.5, key);
}

}  // namespace facet
