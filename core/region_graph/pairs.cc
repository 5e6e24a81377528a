#include <algorithm>

#include "core/region_graph/edges.h"

namespace facet {
namespace {

// These keep the work linear when a client's own labels put every region everywhere.
constexpr Index kMinPoints = 12;
constexpr std::size_t kMaxOpen = 1024;
constexpr std::size_t kMaxPairsEach = 64;

struct Bounds {
  Vec3d low{kHuge, kHuge, kHuge}, high{-kHuge, -kHuge, -kHuge};
  Index surface = 0;
};

Bounds BoundsOf(const OutlinedPlane& surface, Index index, double margin) {
  Bounds bounds{.surface = index};
  for (const Ring& ring : surface.rings) {
    for (const Side& side : ring.sides) {
      const Vec3d p = surface.Raised(side.start);
      const double r = Max(side.cell, margin / 2);
      bounds.low = {Min(bounds.low.x, p.x - r), Min(bounds.low.y, p.y - r), Min(bounds.low.z, p.z - r)};
      bounds.high = {Max(bounds.high.x, p.x + r), Max(bounds.high.y, p.y + r), Max(bounds.high.z, p.z + r)};
    }
  }
  return bounds;
}

}  // namespace

std::vector<Pair> FindPairs(const std::vector<OutlinedPlane>& surfaces, const std::vector<GroupPair>& neighbouring,
                            Vec3d up) {
  std::vector<Pair> pairs;

  for (const auto [a, b] : std::span(neighbouring).first(Min(neighbouring.size(), kMaxPairs)))
    pairs.push_back({a, b, true});

  std::vector<Bounds> all, open;
  for (Index s = 0; s < surfaces.size(); ++s) {
    const OutlinedPlane& surface = surfaces[s];
    if (surface.planar && surface.points >= kMinPoints && !surface.rings.empty()) {
      all.push_back(BoundsOf(surface, s, Square(Dot(surface.normal, up)) > 0.5 ? kMaxStep : 0));
    }
  }
  // A sweep along x. The open boxes are kept largest surface first, so the limits fall on the smallest.
  std::ranges::sort(all, {}, [](const Bounds& b) { return std::pair(b.low.x, b.surface); });
  for (const Bounds& next : all) {
    if (pairs.size() >= kMaxPairs) break;
    std::erase_if(open, [&](const Bounds& b) { return b.high.x < next.low.x; });
    const std::size_t limit = pairs.size() + Min<std::size_t>(kMaxPairsEach, surfaces[next.surface].points / 2);
    for (const Bounds& b : open) {
      if (b.low.y > next.high.y || b.high.y < next.low.y || b.low.z > next.high.z || b.high.z < next.low.z) continue;
      pairs.push_back({Min(b.surface, next.surface), Max(b.surface, next.surface)});
      if (pairs.size() == limit) break;
    }
    open.insert(std::ranges::lower_bound(open, next.surface, {}, &Bounds::surface), next);
    if (open.size() > kMaxOpen) open.pop_back();
  }

  const auto ends = [](const Pair& pair) { return std::uint64_t{pair.a} << 32 | pair.b; };
  std::ranges::sort(pairs, {}, [&](const Pair& pair) { return ends(pair) << 1 | !pair.neighbouring; });
  const auto same = [&](const Pair& x, const Pair& y) { return ends(x) == ends(y); };
  pairs.erase(std::unique(pairs.begin(), pairs.end(), same), pairs.end());
  return pairs;
}

}  // namespace facet
