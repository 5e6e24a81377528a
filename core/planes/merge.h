#pragma once

#include <vector>

#include "core/clustering/contact.h"
#include "core/planes/facet.h"

namespace facet {

// Two facets that might be one.
struct MergeTrial {
  double boundary = 0;  // In points.
  double rise = 0;      // In the cost of their points. It holds until either side grows.
  bool stale = true;

  void operator+=(const MergeTrial& other) { boundary += other.boundary, stale = true; }
};
using MergeTrials = std::vector<Contact<MergeTrial>>;

FACET_HD inline double RiseOnMerging(const Facet& a, const Facet& b) { return Union(a, b).cost - a.cost - b.cost; }

struct Merged {
  std::vector<Index> numbers;  // What each facet has become part of.
  std::vector<Facet> facets;
};

// Merges neighbours while that lowers the cost, those that fit best first. `price` is that of a facet.
Merged MergeFacets(std::vector<Facet> facets, MergeTrials trials, double price);

}  // namespace facet
