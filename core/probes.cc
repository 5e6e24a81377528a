#include "core/probes.h"

#include "kernels/algorithms.h"
#include "kernels/nearest.h"
#include "kernels/symmetric3.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr int kThinnings = 5;
constexpr float kMaxSurfaceThickness = 0.35f;  // Over the width.
constexpr float kMinSurfaceWidth = 0.4f;       // Over the length.
constexpr float kExactThickness = 2e-3f;       // Over the width.
constexpr int kNoiseRank = 7;

// The neighbourhoods of the 16 points of a leaf.
struct Readings {
  float radius[16], thickness[16], thinness[16], breadth[16];
  Vec3f normal;
};

// Fills in kLanes of a leaf's readings.
FACET_KERNEL void Read(const BoxTree& tree, Index first, Readings& readings) {
  const Nearest nearest(tree, first);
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
    const Spectrum<float> variance = Eigenvalues(covariance(lane));
    readings.radius[offset + lane] = std::sqrt(nearest.squared_distance(Max(found - 1, 0), lane));
    // A fitted plane takes up three of the points' freedoms.
    readings.thickness[offset + lane] = std::sqrt(variance.smallest * (17.f / 14));
    readings.thinness[offset + lane] = std::sqrt((variance.smallest + 1e-30f) / (variance.middle + 1e-30f));
    readings.breadth[offset + lane] = std::sqrt(variance.middle / (variance.largest + 1e-30f));
  }
  if (offset == 0) readings.normal = Eigenvector(covariance(0), Eigenvalues(covariance(0)).smallest);
}

FACET_KERNEL void Learn(const Readings& readings, int thinning, Probe& probe) {
  const float radius = RankOf16(readings.radius, 8);
  const float thinness = RankOf16(readings.thinness, 8);
  const bool broad = RankOf16(readings.breadth, 8) > kMinSurfaceWidth;
  if (thinning == 0) {
    probe.spacing = radius;
    probe.exact = broad && thinness < kExactThickness;
  }
  // Until a neighbourhood is broad, the reach is negative.
  if (probe.reach <= 0) probe.reach = broad ? radius : -radius;
  if (broad && thinness < kMaxSurfaceThickness) {
    probe.noise = RankOf16(readings.thickness, kNoiseRank);
    probe.normal = readings.normal;
  }
}

}  // namespace

Span<Probe> TakeProbes(Executor& executor, const Cloud& cloud, Index stride) {
  const auto probes = Tabulate<Probe>(executor, CeilDiv(cloud.size(), stride), [=] FACET_KERNEL(Index p) {
    return Probe{.position = cloud.points[Min(p * stride + stride / 2, cloud.size() - 1) / 16 * 16], .noise = -1};
  });
  const ScratchScope scope(executor);
  const auto readings = executor.Scratch<Readings>(probes.size());
  Span<Vec3f> points = cloud.points;
  for (int thinning = 0; thinning < kThinnings; ++thinning) {
    if (thinning > 0) {
      if (points.size() < 256) break;
      points = Tabulate<Vec3f>(executor, points.size() / 4, [=] FACET_KERNEL(Index i) {
        // Not every 4th, which could pick out one of the layers that a regular scan leaves.
        return points[4 * i + (i * 2654435761u >> 30)];
      });
    }
    const BoxTree tree = BuildBoxTree(executor, points);
    constexpr Index kPacks = 16 / kLanes;
    executor.ForEachWide(probes.size() * kPacks, [=] FACET_KERNEL(Index task) {
      const Index p = task / kPacks;
      if (probes[p].noise >= 0) return;
      const Index leaf = Min((p * stride + stride / 2) >> 2 * thinning, points.size() - 1) / 16;
      Read(tree, leaf * 16 + task % kPacks * kLanes, readings[p]);
    });
    executor.ForEachWide(probes.size(), [=] FACET_KERNEL(Index p) {
      if (probes[p].noise < 0) Learn(readings[p], thinning, probes[p]);
    });
  }
  executor.ForEach(probes.size(), [=] FACET_KERNEL(Index p) { probes[p].reach = std::abs(probes[p].reach); });
  return probes;
}

}  // namespace facet::FACET_BACKEND
