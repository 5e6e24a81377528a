#include "core/noise/survey.h"

#include <algorithm>
#include <numeric>

#include "core/noise/probes.h"
#include "core/noise/viewpoint.h"
#include "kernels/executor/algorithms.h"
#include "kernels/math/sixteen.h"
#include "kernels/spatial/nearest.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr int kMaxStrideBits = 9;
constexpr float kBetaOverSpacing = 1.3f;
constexpr float kBetaOverNoise = 2.5f;
constexpr float kReachOverSpacing = 2.5f;
constexpr float kReachOverLineGap = 6.f;
// How far the noise at one place may exceed the model's. A map may join scans of unlike noise, so there it may be more,
// if the thickness is level from one scale to the next.
constexpr float kMostExcess = 1.3f, kMostExcessInMap = 3.f;
constexpr float kLineWidthOverNoise = 1.5f;  // Range noise draws a scan line out into a ribbon.
constexpr float kCellOverNoise = 2.f;
constexpr float kCellOverSpacing = 0.4f;
// However crowded a scan line is, its cells must be so long that a sample's neighbours reach the next line.
constexpr float kLineCellOverNoise = 12.f;
// Dust has no flat cells to thin it, and among single points some always lie in a plane by chance.
constexpr float kDustCellOverSpacing = 1.2f;
constexpr int kLeastDustProbes = 15;
constexpr float kNoiseOverScale = 0.08f;
constexpr float kCellOverScale = 0.3f;

// What holds for the whole cloud. Its lengths are in the cloud's unit, and 0 where they are to be measured.
struct Given {
  float noise, cell, scale, spacing;
};

// What the cloud is like at one probe.
struct Probe {
  float nearest;   // The distance to the nearest point,
  float spacing;   // to the 16th,
  float line_gap;  // and across the least neighbourhood that is no scan line.
  float excess;    // The thickness over what the model expects; kHuge if there is no surface.
  bool shapeless;  // The points fill a volume, as dust does.
};

FACET_KERNEL float SigmaAt(const NoiseModel& model, Vec3f position, float spacing) {
  return model.Sigma(model.rays.known ? model.rays.Range(position) : spacing);
}

FACET_KERNEL Probe Interpret(const Probes& probes, const NoiseModel& model, Index p) {
  const Reading& finest = probes.readings[p];
  const float sigma = SigmaAt(model, finest.position, finest.radius);
  Probe probe{.nearest = finest.nearest,
              .spacing = finest.radius,
              .line_gap = 0,
              .excess = kHuge,
              .shapeless = finest.IsBroad()};
  for (int t = 0; t < probes.scales.count; ++t) {
    const Reading& reading = probes.readings[probes.scales.Of(p, t)];
    const bool last = t + 1 == probes.scales.count;
    if (probe.line_gap == 0 && (last || (reading.IsBroad() && reading.width > kLineWidthOverNoise * sigma)))
      probe.line_gap = reading.radius;
    if (!reading.IsSurface()) continue;
    probe.shapeless = false;
    if (t < model.scale || probe.excess != kHuge) continue;
    const float expected = SigmaAt(model, reading.position, reading.radius / static_cast<float>(1 << t));
    const float excess =
        reading.thickness / (1e-30f + expected * std::sqrt(model.Share(reading.position, reading.normal)));
    // An edge or a curve goes on thickening with the scale, and noise does not.
    const bool level = !last && probes.readings[probes.scales.Of(p, t + 1)].thickness < kMostExcess * reading.thickness;
    probe.excess = Min(excess, level && !model.rays.known ? kMostExcessInMap : kMostExcess);
  }
  return probe;
}

// Medians over the nearest probes, since a single one may have fallen on a corner or among strays. In a single scan
// spacing is compared as an angle, so that near surfaces do not set it for far ones.
FACET_KERNEL Lengths Derive(Span<Vec3f> positions, Span<Probe> locals, Index p, const Neighbours& near,
                            const NoiseModel& model, const Given& given) {
  const auto range = [&](Index i) { return model.rays.known ? model.rays.Range(positions[i]) : 1.f; };
  float spacings[16], nearests[16], gaps[16], excesses[16];
  int found = 0, shapeless = 0;
  for (int k = 0; k < 16; ++k) {
    const Index i = k == 0 ? p : near.of[k - 1];
    spacings[k] = nearests[k] = gaps[k] = excesses[k] = kHuge;
    if (k > 0 && i == p) continue;
    ++found;
    shapeless += locals[i].shapeless;
    spacings[k] = locals[i].spacing / range(i);
    nearests[k] = locals[i].nearest / range(i);
    gaps[k] = locals[i].line_gap / range(i);
    excesses[k] = locals[i].excess;
  }
  const bool uniform = given.spacing > 0;
  const float spacing = uniform ? given.spacing : RankOf16(spacings, found / 2) * range(p);
  const float usual_gap = uniform ? spacing : RankOf16(gaps, found / 2) * range(p);
  const float gap = uniform ? spacing : Max(usual_gap, locals[p].line_gap);
  const float excess = RankOf16(excesses, found / 4);
  const float modelled = SigmaAt(model, positions[p], spacing) * (excess == kHuge ? kMostExcess : Max(excess, 1.f));
  const float least = Max(model.least, kLeastNoiseOverNearest * RankOf16(nearests, found / 2) * range(p));
  const float noise = given.noise > 0 ? given.noise : Max(modelled, least);
  const bool dusty = !uniform && locals[p].shapeless && shapeless >= kLeastDustProbes;
  const float cell =
      Max(Max(kCellOverNoise * noise, (dusty ? kDustCellOverSpacing : kCellOverSpacing) * spacing),
          Max(Min(kCellOverSpacing * usual_gap, kLineCellOverNoise * noise), kCellOverScale * given.scale));
  const float beta = Max(kBetaOverSpacing * spacing, kBetaOverNoise * noise);
  const float smoothed = Max(kNoiseOverScale * given.scale, 1e-15f);
  return {.beta = beta,
          .reach = Max(Max(kReachOverSpacing * spacing + kReachOverLineGap * Max(gap - spacing, 0.f), 2 * beta),
                       given.scale),
          .noise = Max(noise, smoothed),
          .across = Max(given.noise > 0 ? noise : Max(model.across * noise, least), smoothed),
          .cell = given.cell > 0 ? given.cell : cell,
          .dusty = dusty};
}

// That of a typical probe on a surface, so that a lone object sets the lengths however crowded the clumps around it
// are.
float SpacingOfObject(std::span<const Reading> probes) {
  std::vector<float> spacings;
  for (const Reading& probe : probes) {
    if (probe.IsSurface()) spacings.push_back(probe.radius);
  }
  // A clump's probe now and then looks like a surface, but covers next to no area.
  std::ranges::sort(spacings);
  const double all = std::accumulate(spacings.begin(), spacings.end(), 0.);
  for (double passed = 0; const float spacing : spacings) {
    if ((passed += spacing) * 2 >= all) return spacing;
  }
  return 0;
}

}  // namespace

Survey SurveyCloud(Executor& executor, const Cloud& cloud, const Frame& frame, const Options& options) {
  const ScratchScope scope(executor);
  Given given{InUnit(options.noise, options), InUnit(options.sample_spacing, options), InUnit(options.scale, options)};
  Survey survey{.stride_bits = Clamp<int>(BitWidth(cloud.size() / 256), 6, kMaxStrideBits)};
  if (options.scale) survey.scale = given.scale;
  survey.viewpoint = frame.viewpoint;
  if (cloud.size() == 0) return survey;

  const Probes probes = TakeProbes(executor, cloud, 1u << survey.stride_bits);
  const std::vector<Reading> host_readings = executor.Download(probes.readings);
  const Readings readings{probes.scales, host_readings};
  const Index count = probes.scales.probes();
  for (const Reading& probe : readings.At(0)) survey.middle += probe.position * (1.f / count);

  const Vec3f viewpoint = (ToVec3(frame.viewpoint.value_or(Vector3{})) - cloud.origin).As<float>();
  const Rays rays = FindRays(readings, viewpoint, frame.viewpoint.has_value());
  if (rays.exact() && !frame.viewpoint) survey.viewpoint = Vector3{};
  survey.flat_scan = IsFlatScan(readings, viewpoint);
  survey.noise = FitNoise(readings, rays);
  if (options.outliers == OutlierMode::kObject) given.spacing = SpacingOfObject(readings.At(0));

  const NoiseModel model = survey.noise;
  const auto positions = survey.positions = executor.Allocate<Vec3f>(count);
  const auto lengths = survey.lengths = executor.Allocate<Lengths>(count);
  const auto locals = Tabulate<Probe>(executor, count, [=] FACET_KERNEL(Index p) {
    positions[p] = probes.readings[p].position;
    return Interpret(probes, model, p);
  });
  const auto near = executor.Scratch<Neighbours>(count);
  FindNeighbours(executor, BuildBoxTree(executor, positions), kNearest, near);
  executor.ForEachWide(count,
                       [=] FACET_KERNEL(Index p) { lengths[p] = Derive(positions, locals, p, near[p], model, given); });
  return survey;
}

}  // namespace facet::FACET_BACKEND
