#include "core/sensor.h"

#include <algorithm>

#include "kernels/scalar_math.h"

namespace facet {
namespace {

constexpr float kMaxSpreadRatio = 0.85f;
constexpr float kMaxAcross = 2.5f;
constexpr float kMaxOverMedian = 14.f;
constexpr float kEdgeOnCosine = 0.02f;
constexpr float kLayerNoise = 0.5f;  // Of a gap. Rounding alone gives 0.29, and the sensor's own noise adds to it.
constexpr std::size_t kManyLayers = 32;
constexpr float kMaxGapOverDepth = 0.025f;

// The mean distance from the median.
double Spread(std::vector<double> values) {
  double sum = 0;
  std::vector<double> ordered = values;
  const auto middle = ordered.begin() + std::ssize(ordered) / 2;
  std::ranges::nth_element(ordered, middle);
  for (const double value : values) sum += std::abs(value - *middle);
  return sum / static_cast<double>(values.size());
}

}  // namespace

bool LooksScannedFrom(const std::vector<Probe>& probes, Vec3f viewpoint) {
  std::vector<double> spacings, angles;
  std::size_t edge_on = 0;
  for (const Probe& probe : probes) {
    const Vec3f ray = probe.position - viewpoint;
    if (probe.spacing <= 0 || Norm(ray) <= 0) continue;
    spacings.push_back(Log(probe.spacing));
    angles.push_back(spacings.back() - Log(Norm(ray)));
    edge_on += probe.noise >= 0 && std::abs(Dot(probe.normal, ray)) < kEdgeOnCosine * Norm(ray);
  }
  return spacings.size() >= 8 && edge_on * 8 < spacings.size() && Spread(angles) < kMaxSpreadRatio * Spread(spacings);
}

float VetNoise(std::vector<Probe>& probes) {
  std::vector<float> noises;
  for (const Probe& probe : probes) {
    if (probe.noise >= 0) noises.push_back(probe.noise);
  }
  if (noises.empty()) return 0;
  std::ranges::sort(noises);
  const float median = noises[noises.size() / 2];
  for (Probe& probe : probes) {
    if (probe.noise_across > probe.noise && probe.noise_across < kMaxAcross * median) probe.noise = probe.noise_across;
    if (probe.noise > Max(kMaxOverMedian * median, 0.2f * probe.spacing)) probe.noise = -1;
  }
  return median;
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
