#include "core/noise/probes.h"

#include "kernels/executor/algorithms.h"
#include "kernels/math/sixteen.h"
#include "kernels/math/symmetric3.h"
#include "kernels/spatial/team_nearest.h"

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

  FACET_KERNEL bool IsSurface() const { return broad && thinness <= kMaxSurfaceThinness; }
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
  if (!look.IsSurface() || probe.settled) return;
  if (probe.noise < 0) {
    probe.noise = look.thickness;
    probe.normal = look.normal;
    probe.settled = look.thinness > kMaxRibbonThinness;
  } else if (std::abs(Dot(look.normal, probe.normal)) < kMaxAcrossCosine) {
    probe.noise_across = look.thickness;
    probe.settled = look.thinness > kMaxRibbonThinness;
  }
}

// The cloud thinned, and where its readings lie among those of all the thinnings.
struct Thinning {
  BoxTree tree;
  Index sharing;  // Probes that have come to share a leaf share its reading.
  Index first_reading, end_reading;
};

struct Thinnings {
  Thinning of[kThinnings];
  int count = 0;

  FACET_HD int WithReading(Index r) const {
    int t = 0;
    while (r >= of[t].end_reading) ++t;
    return t;
  }
  // A probe that has found a surface takes no more readings of its own.
  FACET_KERNEL bool Wants(Index r, Span<Look> looks) const {
    const int t = WithReading(r);
    for (int earlier = 0; earlier < t && of[t].sharing == 1; ++earlier) {
      if (looks[of[earlier].first_reading + r - of[t].first_reading].IsSurface()) return false;
    }
    return true;
  }
};

Thinnings Thin(Executor& executor, Span<Vec3f> points, Index probes, Index stride) {
  const BoxTree tree = BuildBoxTree(executor, points);
  const auto kept = executor.Scratch<Vec3f>(points.size() / 3);
  Thinnings thinnings{{{tree, 1, 0, probes}}, 1};
  Index used = 0;
  for (int& t = thinnings.count; t < kThinnings && points.size() >> 2 * (t - 1) >= 256; ++t) {
    const Index size = points.size() >> 2 * t, sharing = Max((16u << 2 * t) / stride, 1u);
    const Index first = thinnings.of[t - 1].end_reading;
    thinnings.of[t] = {tree.Thinned(t, kept.Slice(used, size)), sharing, first, first + CeilDiv(probes, sharing)};
    used += size;
  }
  executor.ForEach(used, [=] FACET_KERNEL(Index place) {
    int t = 1;
    Index i = place;
    for (; i >= points.size() >> 2 * t; ++t) i -= points.size() >> 2 * t;
    // Not every 4th, which could pick out one of the layers that a regular scan leaves.
    for (; t > 0; --t) i = 4 * i + (i * 2654435761u >> 30);
    kept[place] = points[i];
  });
  return thinnings;
}

}  // namespace

Span<Probe> TakeProbes(Executor& executor, const Cloud& cloud, Index stride) {
  const auto probes = executor.Scratch<Probe>(CeilDiv(cloud.size(), stride));
  const ScratchScope scope(executor);
  const Thinnings thinnings = Thin(executor, cloud.points, probes.size(), stride);
  const Index count = thinnings.of[thinnings.count - 1].end_reading;
  const auto readings = executor.Scratch<Readings>(count);
  const auto looks = executor.Scratch<Look>(count);
  const auto middle_of = [=] FACET_KERNEL(Index p) { return Min(p * stride + stride / 2, cloud.size() - 1); };
  // A round holds one reading of each probe's own. The last also holds all the shared ones.
  for (Range round; round.end < count;) {
    const int next = thinnings.WithReading(round.end) + 1;
    const bool last = next == thinnings.count || thinnings.of[next].sharing > 1;
    round = {round.end, last ? count : thinnings.of[next].first_reading};
    constexpr Index kPacks = 16 / kLanes;
    executor.ForEachInTeams((round.end - round.first) * kPacks, [=] FACET_KERNEL(Index task) {
      const Index r = round.first + task / kPacks;
      const int t = thinnings.WithReading(r);
      if (!thinnings.Wants(r, looks)) return;
      const Thinning& thinning = thinnings.of[t];
      const Index middle = middle_of((r - thinning.first_reading) * thinning.sharing) >> 2 * t;
      Read(thinning.tree, Min(middle, thinning.tree.points.size() - 1) / 16 * 16 + task % kPacks * kLanes, readings[r]);
    });
    executor.ForEachWide(round.end - round.first, [=] FACET_KERNEL(Index task) {
      const Index r = round.first + task;
      if (thinnings.Wants(r, looks)) looks[r] = Summarise(readings[r]);
    });
  }
  executor.ForEach(probes.size(), [=] FACET_KERNEL(Index p) {
    Probe probe{.position = cloud.points[middle_of(p) / 16 * 16], .noise = -1};
    for (int t = 0; t < thinnings.count; ++t) {
      const Thinning& thinning = thinnings.of[t];
      if (thinning.sharing > 1 || probe.noise < 0)
        Learn(looks[thinning.first_reading + p / thinning.sharing], t, probe);
    }
    probe.reach = std::abs(probe.reach);
    probes[p] = probe;
  });
  return probes;
}

}  // namespace facet::FACET_BACKEND
