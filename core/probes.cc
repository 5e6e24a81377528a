#include "core/probes.h"

#include "kernels/algorithms.h"
#include "kernels/nearest.h"
#include "kernels/sixteen.h"
#include "kernels/symmetric3.h"

namespace facet::FACET_BACKEND {
namespace {

// Thinness is a neighbourhood's thickness over its width, and breadth its width over its length.
constexpr int kThinnings = 7;
constexpr float kMaxSurfaceThinness = 0.43f;
constexpr float kMinSurfaceBreadth = 0.4f;
constexpr float kMaxExactThinness = 2e-3f;
constexpr float kMaxRibbonThinness = 0.12f;
constexpr float kMaxLineThinness = 0.3f;
constexpr float kMaxAcrossCosine = 0.3f;

// The neighbourhoods of the 16 points of a leaf.
struct Readings {
  float radius[16], thickness[16], thinness[16], width[16], breadth[16];
  Symmetric3<float> covariance[16];
};

// Fills in kLanes of a leaf's readings.
FACET_KERNEL void Read(const BoxTree& tree, Index first, Readings& readings) {
  const Nearest<> nearest(tree, first);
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
    readings.covariance[offset + lane] = covariance(lane);
    const Spectrum<float> variance = Eigenvalues(covariance(lane));
    readings.radius[offset + lane] = std::sqrt(nearest.squared_distance(Max(found - 1, 0), lane));
    // A fitted plane takes up three of the points' freedoms.
    readings.thickness[offset + lane] = std::sqrt(variance.smallest * (17.f / 14));
    readings.thinness[offset + lane] = std::sqrt((variance.smallest + 1e-30f) / (variance.middle + 1e-30f));
    readings.width[offset + lane] = std::sqrt(variance.middle);
    readings.breadth[offset + lane] = std::sqrt(variance.middle / (variance.largest + 1e-30f));
  }
}

// A leaf's readings in brief.
struct Look {
  Vec3f normal;
  float radius, thickness, thinness, width;
  bool broad;
};

FACET_KERNEL Look Summarise(const Readings& read) {
  int flattest = 0;
  for (int i = 1; i < 16; ++i) flattest = read.thinness[i] < read.thinness[flattest] ? i : flattest;
  const Symmetric3<float>& covariance = read.covariance[flattest];
  // Where some are cleanly flat, those over twice as thick straddle an edge.
  const float cap = RankOf16(read.thinness, 1) < kMaxRibbonThinness ? 2 * RankOf16(read.thickness, 1) : kHuge;
  return {.normal = Eigenvector(covariance, Eigenvalues(covariance).smallest),
          .radius = RankOf16(read.radius, 8),
          .thickness = Min(RankOf16(read.thickness, 7), cap),
          .thinness = RankOf16(read.thinness, 3),  // A quarter on a surface is enough, as on a narrow riser.
          .width = RankOf16(read.width, 7),
          .broad = RankOf16(read.breadth, 8) > kMinSurfaceBreadth};
}

FACET_KERNEL void Learn(const Look& look, int thinning, Probe& probe) {
  if (thinning == 0) {
    probe.spacing = look.radius;
    probe.exact = look.broad && look.thinness < kMaxExactThinness;
    if (!look.broad && look.thinness < kMaxLineThinness) probe.line_width = look.width;
  }
  // Until a neighbourhood is broad, the reach is negative.
  if (probe.reach <= 0) probe.reach = look.broad ? look.radius : -look.radius;
  if (!look.broad || look.thinness > kMaxSurfaceThinness || probe.settled) return;
  if (probe.noise < 0) {
    probe.noise = look.thickness;
    probe.normal = look.normal;
    probe.settled = look.thinness > kMaxRibbonThinness;
  } else if (std::abs(Dot(look.normal, probe.normal)) < kMaxAcrossCosine) {
    probe.noise_across = look.thickness;
    probe.settled = look.thinness > kMaxRibbonThinness;
  }
}

}  // namespace

Span<Probe> TakeProbes(Executor& executor, const Cloud& cloud, Index stride) {
  const auto middle_of = [=] FACET_KERNEL(Index p) { return Min(p * stride + stride / 2, cloud.size() - 1); };
  const auto probes = Tabulate<Probe>(executor, CeilDiv(cloud.size(), stride), [=] FACET_KERNEL(Index p) {
    return Probe{.position = cloud.points[middle_of(p) / 16 * 16], .noise = -1};
  });
  const ScratchScope scope(executor);
  const auto readings = executor.Scratch<Readings>(probes.size());
  const auto looks = executor.Scratch<Look>(probes.size());
  Span<Vec3f> points = cloud.points;
  for (int thinning = 0; thinning < kThinnings && (thinning == 0 || points.size() >= 256); ++thinning) {
    if (thinning > 0) {
      points = Tabulate<Vec3f>(executor, points.size() / 4, [=] FACET_KERNEL(Index i) {
        // Not every 4th, which could pick out one of the layers that a regular scan leaves.
        return points[4 * i + (i * 2654435761u >> 30)];
      });
    }
    const BoxTree tree = BuildBoxTree(executor, points);
    // Probes that have come to share a leaf share its reading.
    const Index sharing = Max((16u << 2 * thinning) / stride, 1u);
    const Index count = CeilDiv(probes.size(), sharing);
    constexpr Index kPacks = 16 / kLanes;
    executor.ForEachWide(count * kPacks, [=] FACET_KERNEL(Index task) {
      const Index r = task / kPacks;
      if (sharing == 1 && probes[r].noise >= 0) return;
      const Index leaf = Min(middle_of(r * sharing) >> 2 * thinning, points.size() - 1) / 16;
      Read(tree, leaf * 16 + task % kPacks * kLanes, readings[r]);
    });
    executor.ForEachWide(count, [=] FACET_KERNEL(Index r) {
      if (sharing > 1 || probes[r].noise < 0) looks[r] = Summarise(readings[r]);
    });
    executor.ForEach(probes.size(), [=] FACET_KERNEL(Index p) {
      if (sharing > 1 || probes[p].noise < 0) Learn(looks[p / sharing], thinning, probes[p]);
    });
  }
  executor.ForEach(probes.size(), [=] FACET_KERNEL(Index p) { probes[p].reach = std::abs(probes[p].reach); });
  return probes;
}

}  // namespace facet::FACET_BACKEND
