#include "core/noise/survey.h"

#include "core/noise/probes.h"
#include "core/noise/sensor.h"
#include "kernels/executor/algorithms.h"
#include "kernels/math/sixteen.h"
#include "kernels/spatial/nearest.h"

namespace facet::FACET_BACKEND {
namespace {

constexpr int kMaxStrideBits = 9;
constexpr float kBetaOverSpacing = 1.3f;
constexpr float kBetaOverNoise = 3.f;
constexpr float kReachOverSpacing = 2.5f;
constexpr float kReachOverLineGap = 6.f;
constexpr float kLeastNoiseOverSpacing = 0.04f;
constexpr float kRoughNoiseOverSpacing = 0.1f;
constexpr float kCellOverNoise = 2.f;
constexpr float kCellOverSpacing = 0.4f;
// Dust has no flat cells to thin it, and among single points some always lie in a plane by chance.
constexpr float kDustCellOverSpacing = 1.2f;
constexpr int kLeastDustProbes = 15;
constexpr float kNoiseOverScale = 0.08f;
constexpr float kCellOverScale = 0.3f;

// Lengths that the options give, in the cloud's unit; 0 for the rest.
struct Given {
  float noise, cell, scale;
};

// Medians over the nearest probes, since a single one may have fallen on a corner or among strays. In a single scan
// spacing is compared as an angle, so that near surfaces do not set it for far ones.
FACET_KERNEL Lengths Derive(Span<Probe> probes, Index p, const Neighbours& near, bool scanned, Ranges ranges,
                            float usual_noise, Given given) {
  const auto range = [&](Index i) { return scanned ? ranges.To(probes[i].position) : 1.f; };
  float spacings[16], reaches[16], noises[16];
  int found = 0, surfaces = 0, shapeless = 0;
  for (int k = 0; k < 16; ++k) {
    const Index i = k == 0 ? p : near.of[k - 1];
    spacings[k] = reaches[k] = noises[k] = kHuge;
    if (k > 0 && i == p) continue;
    ++found;
    shapeless += probes[i].IsShapeless();
    spacings[k] = probes[i].spacing / range(i);
    reaches[k] = probes[i].reach / range(i);
    if (probes[i].noise < 0) continue;
    ++surfaces;
    noises[k] = probes[i].noise;
  }
  const float spacing = RankOf16(spacings, found / 2) * range(p);
  const float reach = Max(RankOf16(reaches, found / 2) * range(p), probes[p].reach);
  float noise =
      surfaces * 4 > found ? RankOf16(noises, surfaces / 2) : Max(usual_noise, kRoughNoiseOverSpacing * spacing);
  noise = given.noise > 0 ? given.noise : Max(noise, kLeastNoiseOverSpacing * spacing);
  const bool dusty = probes[p].IsShapeless() && shapeless >= kLeastDustProbes;
  const float cell = Max(Max(kCellOverNoise * noise, (dusty ? kDustCellOverSpacing : kCellOverSpacing) * spacing),
                         kCellOverScale * given.scale);
  const float beta = Max(kBetaOverSpacing * spacing, kBetaOverNoise * noise);
  return {.beta = beta,
          .reach = Max(Max(kReachOverSpacing * spacing + kReachOverLineGap * Max(reach - spacing, 0.f), 2 * beta),
                       given.scale),
          .noise = Max(Max(noise, kNoiseOverScale * given.scale), 1e-15f),
          .cell = given.cell > 0 ? given.cell : cell,
          .dusty = dusty};
}

}  // namespace

Survey SurveyCloud(Executor& executor, const Cloud& cloud, const Frame& frame, const Options& options) {
  const ScratchScope scope(executor);
  const Given given{InUnit(options.noise, options), InUnit(options.sample_spacing, options),
                    InUnit(options.scale, options)};
  Survey survey{.stride_bits = Clamp<int>(BitWidth(cloud.size() / 256), 6, kMaxStrideBits)};
  if (options.scale) survey.scale = given.scale;

  if (cloud.size() == 0) return survey;

  Span<Probe> probes = TakeProbes(executor, cloud, 1u << survey.stride_bits);
  std::vector<Probe> host_probes = executor.Download(probes);
  for (const Probe& probe : host_probes) survey.middle += probe.position * (1.f / probes.size());
  const Vec3f viewpoint = (ToVec3(frame.viewpoint.value_or(Vector3{})) - cloud.origin).As<float>();
  const bool one_object = options.outliers == OutlierMode::kObject;
  survey.scanned = SpacingGrowsFrom(host_probes, viewpoint);
  const std::optional<Ranges> known = survey.scanned ? Ranges{viewpoint} : GuessRanges(host_probes);
  const bool scanned = known && !one_object;
  const Ranges ranges = known.value_or(Ranges{});
  const float usual_noise = VetNoise(host_probes);
  if (const std::optional<Vec3f> layers = LayerDirection(host_probes)) {
    const Vec3f direction = *layers;
    const Index step = CeilDiv(cloud.size(), 4096);
    const auto depths = Tabulate<float>(executor, cloud.size() / step,
                                        [=] FACET_KERNEL(Index i) { return Dot(cloud.points[i * step], direction); });
    AddLayerNoise(direction, executor.Download(depths), Dot(viewpoint, direction), host_probes);
  }
  if (one_object) MakeUniform(host_probes);
  probes = executor.Upload(host_probes);

  const auto positions = survey.positions = executor.Allocate<Vec3f>(probes.size());
  const auto lengths = survey.lengths = executor.Allocate<Lengths>(probes.size());
  executor.ForEach(probes.size(), [=] FACET_KERNEL(Index p) { positions[p] = probes[p].position; });
  const auto near = executor.Scratch<Neighbours>(probes.size());
  FindNeighbours(executor, BuildBoxTree(executor, positions), kNearest, near);
  executor.ForEachWide(probes.size(), [=] FACET_KERNEL(Index p) {
    lengths[p] = Derive(probes, p, near[p], scanned, ranges, usual_noise, given);
  });
  return survey;
}

}  // namespace facet::FACET_BACKEND
