#include "core/noise/sensor.h"

#include <algorithm>
#include <span>

#include "kernels/math/median.h"
#include "kernels/math/moments.h"
#include "kernels/math/scalar_math.h"

namespace facet {
namespace {

constexpr float kLeastRangeGrowth = 0.1f;  // The log of far range over near.
constexpr float kLeastExponent = 0.65f;    // Of spacing against range, which is 1 for a scan and 0 for a map.
constexpr float kNoiseOverLine = 0.8f;
constexpr float kMaxAcross = 2.5f;  // Both over the median noise.
constexpr float kMaxOverMedian = 14;
constexpr float kLayerNoise = 0.5f;  // Of a gap. Rounding alone gives 0.29, and the sensor's own noise adds to it.
constexpr std::size_t kManyLayers = 32;
constexpr float kMaxGapOverDepth = 0.025f;

}  // namespace

bool SpacingGrowsFrom(std::vector<Probe> probes, Vec3f viewpoint) {
  if (probes.size() < 12) return false;
  const auto range = [&](const Probe& probe) { return SquaredNorm(probe.position - viewpoint); };
  const auto third = std::ssize(probes) / 3;
  std::ranges::nth_element(probes, probes.begin() + third, {}, range);
  std::ranges::nth_element(probes.begin() + third, probes.end() - third, probes.end(), {}, range);
  const auto growth = [&](double quantile, auto value) {
    const auto log_in = [&](auto first) {
      return Log(Max(Quantile(std::span(first, third), quantile, value), 1e-30f));
    };
    return log_in(probes.end() - third) - log_in(probes.begin());
  };
  // Either quartile will do: a nodding laser crowds some far directions, and a camera sees near walls aslant.
  const auto spacing = [](const Probe& probe) { return probe.spacing; };
  const double of_range = growth(0.5, range) / 2;
  return of_range > kLeastRangeGrowth && Max(growth(0.25, spacing), growth(0.75, spacing)) > kLeastExponent * of_range;
}

std::optional<Ranges> GuessRanges(std::vector<Probe> probes) {
  const auto tenth = probes.begin() + std::ssize(probes) / 10;
  std::ranges::stable_sort(probes, {}, &Probe::spacing);
  Moments densest;
  std::for_each(probes.begin(), tenth + 1, [&](const Probe& probe) { densest.Add(probe.position.As<double>()); });
  const Ranges ranges{densest.Mean().As<float>(),
                      static_cast<float>(std::sqrt(Max(densest.Covariance().Trace(), 0.) / 4))};
  return SpacingGrowsFrom(std::move(probes), ranges.centre) ? std::optional(ranges) : std::nullopt;
}

float VetNoise(std::vector<Probe>& probes) {
  std::vector<float> noises;
  for (const Probe& probe : probes) {
    if (probe.noise >= 0) noises.push_back(probe.noise);
  }
  if (noises.empty()) return 0;
  const float median = Median(noises);
  for (Probe& probe : probes) {
    // This also gives a probe with no surface a noise of 0, so that only very thin planes are believed in clutter.
    if (probe.noise_across > probe.noise && probe.noise_across < kMaxAcross * median) probe.noise = probe.noise_across;
    if (probe.line_width > 0) probe.noise = Max(probe.noise, kNoiseOverLine * probe.line_width);
    if (probe.noise > Max(kMaxOverMedian * median, 0.2f * probe.spacing)) probe.noise = -1;
  }
  return median;
}

void MakeUniform(std::vector<Probe>& probes) {
  std::vector<Probe> surfaces;
  std::ranges::copy_if(probes, std::back_inserter(surfaces),
                       [](const Probe& p) { return p.noise >= 0 && p.noise < p.spacing; });
  if (surfaces.empty()) return;
  // A clump's probe now and then looks like a surface, but covers next to no area.
  std::ranges::stable_sort(surfaces, {}, &Probe::spacing);
  double area = 0;
  for (const Probe& probe : surfaces) area += probe.spacing;
  auto typical = surfaces.begin();
  for (double passed = typical->spacing; passed * 2 < area; passed += typical->spacing) ++typical;
  for (Probe& probe : probes) {
    probe.spacing = typical->spacing, probe.reach = typical->reach;
    probe.noise = typical->noise, probe.normal = typical->normal;
  }
}

std::optional<Vec3f> LayerDirection(const std::vector<Probe>& probes) {
  std::vector<Vec3f> normals;
  for (const Probe& probe : probes) {
    if (probe.exact) normals.push_back(probe.normal);
  }
  if (normals.size() * 8 <= probes.size()) return std::nullopt;
  for (std::size_t tried = 1; tried < 4; ++tried) {
    const Vec3f direction = normals[normals.size() * tried / 4];
    Vec3d sum;
    std::size_t parallel = 0;
    for (const Vec3f normal : normals) {
      if (std::abs(Dot(normal, direction)) < 0.9999f) continue;
      sum += normal.As<double>() * Dot(normal, direction);
      ++parallel;
    }
    if (parallel * 10 >= normals.size() * 9) return Normalized(sum).As<float>();
  }
  return std::nullopt;
}

void AddLayerNoise(Vec3f direction, std::vector<float> depths, float sensor_depth, std::vector<Probe>& probes) {
  std::ranges::sort(depths);
  const float least_spacing = std::ranges::min(probes, {}, &Probe::spacing).spacing;
  std::vector<float> layers = {depths[0]};
  for (std::size_t i = 1; i < depths.size(); ++i) {
    if (depths[i] - depths[i - 1] > 0.05f * least_spacing) layers.push_back(depths[i]);
  }
  if (layers.size() < 2) return;
  for (Probe& probe : probes) {
    const float depth = Dot(probe.position, direction);
    // The least gap nearby, since a layer may be empty.
    const std::ptrdiff_t at = std::ranges::lower_bound(layers, depth) - layers.begin();
    float gap = kHuge;
    for (auto i = Max<std::ptrdiff_t>(at - 2, 1); i < Min(at + 3, std::ssize(layers)); ++i) {
      gap = Min(gap, layers[i] - layers[i - 1]);
    }
    const bool fine = gap < kMaxGapOverDepth * Min(std::abs(depth - sensor_depth), 500 * probe.spacing);
    if (fine || (layers.size() >= kManyLayers && gap < 8 * probe.spacing)) {
      probe.noise = Max(probe.noise, kLayerNoise * gap);
    }
  }
}

}  // namespace facet
