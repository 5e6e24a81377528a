#include "core/region_graph/orientation.h"

#include <algorithm>

namespace facet {
namespace {

constexpr double kHeadroom = 2;
constexpr double kLevelCosine = 0.7;
constexpr std::size_t kMaxFloors = 1024;

// Disjoint sets of surfaces, each member known to face with or against its set's root.
class TiedSets {
 public:
  struct Tie {
    Index root = 0;
    int sign = 1;
  };

  explicit TiedSets(std::size_t count) : ties_(count) {
    for (Index i = 0; i < count; ++i) ties_[i].root = i;
  }

  Tie Find(Index i) {
    int sign = 1;
    for (; ties_[i].root != i; i = ties_[i].root) {
      const Tie above = ties_[ties_[i].root];
      ties_[i] = {above.root, ties_[i].sign * above.sign};
      sign *= ties_[i].sign;
    }
    return {i, sign};
  }

  // The first tie between two sets stands.
  void Join(Index a, Index b, int sign) {
    const Tie x = Find(a), y = Find(b);
    if (x.root != y.root) ties_[Max(x.root, y.root)] = {Min(x.root, y.root), x.sign * y.sign * sign};
  }

 private:
  std::vector<Tie> ties_;
};

struct Level {
  Index surface = 0;
  double area = 0;
  Box2<double> box;  // In its own plane.
};

std::vector<Level> LevelsByArea(const std::vector<OutlinedPlane>& surfaces, Vec3d up) {
  std::vector<Level> levels;
  for (Index s = 0; s < surfaces.size(); ++s) {
    if (!surfaces[s].planar || std::abs(Dot(surfaces[s].normal, up)) < kLevelCosine) continue;
    Level& level = levels.emplace_back(Level{s, surfaces[s].Area()});
    for (const Ring& ring : surfaces[s].rings) level.box += ring.box;
  }
  std::ranges::stable_sort(levels, std::greater{}, &Level::area);
  return levels;
}

// How sure it is that a level surface faces up, from -1 to 1, by the large surfaces beneath it. Only one that could
// be nothing's ceiling gets 1.
double Upness(const std::vector<OutlinedPlane>& surfaces, const Level& level, std::span<const Level> floors, Vec3d up) {
  const OutlinedPlane& surface = surfaces[level.surface];
  const Vec2d low = level.box.low, size = level.box.high - low;
  double sum = 0;
  int probes = 0;
  bool over_something = false;
  for (const Vec2d share : {Vec2d{0.5, 0.5}, {0.3, 0.3}, {0.3, 0.7}, {0.7, 0.3}, {0.7, 0.7}}) {
    const Vec2d spot = low + Vec2d{size.x * share.x, size.y * share.y};
    if (!surface.Covers(spot)) continue;
    const Vec3d point = surface.Raised(spot);
    double nearest = kHuge;
    for (const Level& floor : floors) {
      if (floor.area < level.area / 4) break;
      const OutlinedPlane& below = surfaces[floor.surface];
      const double drop = below.Above(point, up);
      if (&floor == &level || drop <= 0 || drop >= nearest) continue;
      const Vec2d foot = below.Flat(point - up * drop);
      if (!floor.box.Overlaps({foot, foot}, drop < kHeadroom ? 0 : 2 * kHeadroom)) continue;
      if (below.Covers(foot)) nearest = drop;
      over_something |= drop >= kHeadroom || nearest == drop;
    }
    sum += nearest == kHuge ? 0.5 : nearest < kHeadroom ? 0.2 : -1;
    ++probes;
  }
  return probes == 0 ? 0.1 : over_something ? sum / probes : 1;
}

void TurnOver(Region& region) {
  region.normal = ToArray(-ToVec3(region.normal));
  region.offset = -region.offset;
}

}  // namespace

Facing FacingFor(const std::optional<Vector3>& viewpoint, Vec3f middle, const Space& space) {
  if (!viewpoint) return {.viewpoint = middle, .up = space.up.As<float>()};
  return {.viewpoint = (ToVec3(*viewpoint) - space.origin).As<float>()};
}

std::vector<Region> Faced(std::vector<Region> regions, Facing facing, Vec3d cloud_origin) {
  for (Region& region : regions) {
    const Vec3d position = ToVec3(region.centroid) - cloud_origin;
    if (facing.Flips(ToVec3(region.normal).As<float>(), position.As<float>())) TurnOver(region);
  }
  return regions;
}

void FaceOpenSide(const std::vector<Pair>& pairs, const std::vector<Crease>& creases, Vec3d up,
                  std::vector<OutlinedPlane>& surfaces, std::vector<Region>& regions) {
  std::vector<double> support(surfaces.size());  // For each normal as it is, in square metres.
  TiedSets sets(surfaces.size());
  const std::vector<Level> levels = LevelsByArea(surfaces, up);
  const auto floors = std::span(levels).first(Min(levels.size(), kMaxFloors));
  const auto faces_up = [&](Index s) { return Dot(surfaces[s].normal, up) > 0 ? 1 : -1; };
  Index ground = kNone;
  for (const Level& level : levels) {
    const double upness = Upness(surfaces, level, floors, up);
    support[level.surface] = level.area * upness * faces_up(level.surface);
    // Sure grounds are tied first, so that no ragged crease can turn one over.
    if (upness < 1) continue;
    if (ground == kNone) ground = level.surface;
    sets.Join(ground, level.surface, faces_up(ground) * faces_up(level.surface));
  }

  std::vector<std::pair<double, Index>> longest;
  for (Index p = 0; p < pairs.size(); ++p) {
    if (!creases[p].intervals.empty()) longest.emplace_back(-Length(creases[p].intervals), p);
  }
  std::ranges::sort(longest);
  for (const auto& [minus_length, p] : longest) {
    const Index a = pairs[p].a, b = pairs[p].b;
    const double a_ahead = Dot(creases[p].into[0], surfaces[b].normal);
    const double b_ahead = Dot(creases[p].into[1], surfaces[a].normal);
    if (a_ahead != 0 && b_ahead != 0) {
      sets.Join(a, b, a_ahead * b_ahead > 0 ? 1 : -1);
      // Where gravity cannot tell, as for a beam, a thing is likelier than a hollow.
      support[a] += 0.02 * minus_length * b_ahead;
    } else {  // What ends on the middle of a surface stands on its open side.
      support[a] -= 0.1 * minus_length * b_ahead;
      support[b] -= 0.1 * minus_length * a_ahead;
    }
  }

  std::vector<double> set_support(surfaces.size());
  for (Index s = 0; s < surfaces.size(); ++s) set_support[sets.Find(s).root] += support[s] * sets.Find(s).sign;
  for (Index s = 0; s < surfaces.size(); ++s) {
    const auto [root, sign] = sets.Find(s);
    if ((set_support[root] < 0) == (sign < 0)) continue;
    surfaces[s].normal = -surfaces[s].normal;
    TurnOver(regions[s]);
  }
}

}  // namespace facet
