#include "core/noise/probes.h"

#include "kernels/executor/algorithms.h"
#include "kernels/math/sixteen.h"
#include "kernels/math/symmetric3.h"
#include "kernels/spatial/team_nearest.h"

namespace facet::FACET_BACKEND {
namespace {

// The coarser scales are read at about this many places, or at every fourth probe.
constexpr Index kCoarsePlaces = 128;

// The neighbourhoods of the 16 points of a leaf.
struct Neighbourhoods {
  float nearest[16], radius[16], length[16], width[16], thickness[16], thinness[16];
  Symmetric3<float> covariance[16];
};

// Fills in kLanes of a leaf's neighbourhoods.
FACET_KERNEL void Measure(const BoxTree& tree, Index first, Neighbourhoods& leaf) {
  const TeamNearest nearest(tree, first);
  const int found = Min<Index>(kNearest, tree.points.size() - 1);
  float x[kLanes] = {}, y[kLanes] = {}, z[kLanes] = {};
  float xx[kLanes] = {}, yy[kLanes] = {}, zz[kLanes] = {}, xy[kLanes] = {}, xz[kLanes] = {}, yz[kLanes] = {};
  float own_x[kLanes], own_y[kLanes], own_z[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) {
    const Vec3f own = tree.points[Min(first + lane, tree.points.size() - 1)];
    own_x[lane] = own.x, own_y[lane] = own.y, own_z[lane] = own.z;
  }
  for (int rank = 0; rank < found; ++rank) {
    float dx[kLanes], dy[kLanes], dz[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      const Vec3f p = tree.points[nearest.index(rank, lane)];
      dx[lane] = p.x, dy[lane] = p.y, dz[lane] = p.z;
    }
    FACET_SIMD()
    for (int lane = 0; lane < kLanes; ++lane) {
      const float a = dx[lane] - own_x[lane], b = dy[lane] - own_y[lane], c = dz[lane] - own_z[lane];
      x[lane] += a, y[lane] += b, z[lane] += c;
      xx[lane] += a * a, yy[lane] += b * b, zz[lane] += c * c, xy[lane] += a * b, xz[lane] += a * c, yz[lane] += b * c;
    }
  }
  const float share = 1.f / static_cast<float>(found + 1);
  const auto covariance = [&](int lane) {
    return Symmetric3<float>{xx[lane], yy[lane], zz[lane], xy[lane], xz[lane], yz[lane]} * share -
           Symmetric3<float>::Outer(Vec3f{x[lane], y[lane], z[lane]} * share);
  };
  const int offset = first % 16;
  for (int lane = 0; lane < kLanes; ++lane) {
    leaf.covariance[offset + lane] = covariance(lane);
    const Spectrum<float> variance = Eigenvalues(covariance(lane));
    leaf.radius[offset + lane] = std::sqrt(nearest.squared_distance(Max(found - 1, 0), lane));
    // A fitted plane takes up three of the points' freedoms.
    leaf.thickness[offset + lane] = std::sqrt(variance.smallest * (17.f / 14));
    leaf.thinness[offset + lane] = std::sqrt((variance.smallest + 1e-30f) / (variance.middle + 1e-30f));
    leaf.width[offset + lane] = std::sqrt(variance.middle);
    leaf.length[offset + lane] = std::sqrt(variance.largest);
    leaf.nearest[offset + lane] = std::sqrt(nearest.squared_distance(0, lane));
  }
}

FACET_KERNEL Reading Summarise(const Neighbourhoods& leaf, Vec3f position) {
  // Under Gaussian noise the second thinnest of 16 is about this much too thin.
  constexpr float kSecondThinnest = 0.8f;
  int flattest = 0;
  for (int i = 1; i < 16; ++i) flattest = leaf.thinness[i] < leaf.thinness[flattest] ? i : flattest;
  const Symmetric3<float>& covariance = leaf.covariance[flattest];
  return {.position = position,
          .normal = Eigenvector(covariance, Eigenvalues(covariance).smallest),
          .nearest = RankOf16(leaf.nearest, 7),
          .radius = RankOf16(leaf.radius, 8),
          .length = RankOf16(leaf.length, 7),
          .width = RankOf16(leaf.width, 7),
          .thickness = Min(RankOf16(leaf.thickness, 7), RankOf16(leaf.thickness, 1) / kSecondThinnest),
          .thinness = RankOf16(leaf.thinness, 3)};
}

struct Trees {
  BoxTree of[Scales::kMost];
};

Scales ScalesFor(Index points, Index stride) {
  const Index probes = CeilDiv(points, stride);
  Scales scales{.count = 1, .begin = {0, probes}, .sharing = {1}};
  for (int& t = scales.count; t < Scales::kMost && points >> 2 * t >= 64; ++t) {
    scales.sharing[t] = Max((16u << 2 * t) / stride, Clamp(probes / kCoarsePlaces, 1u, 4u));
    scales.begin[t + 1] = scales.begin[t] + CeilDiv(probes, scales.sharing[t]);
  }
  return scales;
}

Trees Thin(Executor& executor, Span<Vec3f> points, int scales) {
  Trees trees{{BuildBoxTree(executor, points)}};
  const auto kept = executor.Scratch<Vec3f>(points.size() / 3);
  Index used = 0;
  for (int t = 1; t < scales; used += points.size() >> 2 * t, ++t) {
    trees.of[t] = trees.of[0].Thinned(t, kept.Slice(used, points.size() >> 2 * t));
  }
  executor.ForEach(used, [=] FACET_KERNEL(Index place) {
    int t = 1;
    Index i = place;
    for (; i >= points.size() >> 2 * t; ++t) i -= points.size() >> 2 * t;
    // Not every 4th, which could pick out one of the layers that a regular scan leaves.
    for (; t > 0; --t) i = 4 * i + (i * 2654435761u >> 30);
    kept[place] = points[i];
  });
  return trees;
}

struct Place {
  int scale;
  Index first;  // Of a leaf's points.
};

FACET_KERNEL Place PlaceOf(const Scales& scales, const Trees& trees, Index stride, Index reading) {
  int t = 0;
  while (reading >= scales.begin[t + 1]) ++t;
  const Index span = scales.sharing[t] * stride, middle = (reading - scales.begin[t]) * span + span / 2;
  return {t, Min(middle >> 2 * t, trees.of[t].points.size() - 1) / 16 * 16};
}

}  // namespace

Probes TakeProbes(Executor& executor, const Cloud& cloud, Index stride) {
  constexpr Index kPacks = 16 / kLanes;
  const Scales scales = ScalesFor(cloud.size(), stride);
  const auto readings = executor.Scratch<Reading>(scales.begin[scales.count]);
  const ScratchScope scope(executor);
  const Trees trees = Thin(executor, cloud.points, scales.count);
  const auto leaves = executor.Scratch<Neighbourhoods>(readings.size());
  executor.ForEachInTeams(readings.size() * kPacks, [=] FACET_KERNEL(Index task) {
    const Place place = PlaceOf(scales, trees, stride, task / kPacks);
    Measure(trees.of[place.scale], place.first + task % kPacks * kLanes, leaves[task / kPacks]);
  });
  executor.ForEachWide(readings.size(), [=] FACET_KERNEL(Index r) {
    const Place place = PlaceOf(scales, trees, stride, r);
    readings[r] = Summarise(leaves[r], trees.of[place.scale].points[place.first]);
  });
  return {scales, readings};
}

}  // namespace facet::FACET_BACKEND
