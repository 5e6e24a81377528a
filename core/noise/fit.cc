#include "core/noise/fit.h"

#include <optional>
#include <vector>

#include "kernels/math/median.h"

namespace facet {
namespace {

constexpr float kPlainShare = 0.25f;     // At least this share of the readings lie on plain surfaces.
constexpr float kPlainShortfall = 1.1f;  // The noise over the thickness at that quantile.
// How much thicker a surface looks from one scale to the next. White noise gives 1, a crease 2 and a curve 4.
constexpr float kLevelGrowth = 1.07f, kMostGrowth = 1.7f;
constexpr float kGrowthError = 0.6f;     // Of the growth at one place, relatively.
constexpr float kClearThinness = 0.2f;   // Of a neighbourhood that the noise does not blur,
constexpr float kPlaneThinness = 0.16f;  // and of a wide one with no edge in it.
constexpr float kExponentPrice = 0.02f;
constexpr int kCoarsestFitted = 4;  // Larger neighbourhoods seldom fit on one plane.
constexpr Index kMostFitted = 192;

float ExpOfAny(double x) { return x < 0 ? Exp(static_cast<float>(x)) : 1 / Exp(static_cast<float>(-x)); }

// The readings that tell of the noise.
class Evidence {
 public:
  Evidence(const Readings& readings, const Rays& rays) : readings_(readings), rays_(rays) {}

  float Cosine(const Reading& reading) const {
    return rays_.known ? std::abs(Dot(rays_.Through(reading.position), reading.normal)) : 1;
  }
  // What lies in a plane to the last bit is given a little thickness, so that ratios and logs exist.
  static float Thickness(const Reading& reading) { return reading.thickness + 1e-3f * reading.width + 1e-20f; }

  // None if too few are surfaces.
  std::vector<Reading> At(int scale) const {
    const std::span<const Reading> all = readings_.At(scale);
    const Index step = CeilDiv(all.size(), kMostFitted);
    std::vector<Reading> kept;
    for (std::size_t i = 0; i < all.size(); i += step) {
      if (Counts(all[i])) kept.push_back(all[i]);
    }
    if (kept.size() * step * 6 < all.size()) kept.clear();
    return kept;
  }

  // Of the readings: those that the noise is too small to blur.
  float ClearShare(int scale) const {
    const std::span<const Reading> all = readings_.At(scale);
    return static_cast<float>(
               std::ranges::count_if(all, [&](const Reading& r) { return Counts(r) && r.thinness < kClearThinness; })) /
           static_cast<float>(all.size());
  }

  // To this scale from the one before, at the same places, less what chance adds among so few.
  float Growth(int scale) const {
    const Scales& scales = readings_.scales;
    if (scale >= scales.count) return kHuge;
    std::vector<float> ratios;
    Index tried = 0;
    for (Index p = 0; p < scales.probes(); p += CeilDiv(scales.probes(), kMostFitted), ++tried) {
      const Reading &fine = readings_.all[scales.Of(p, scale - 1)], &coarse = readings_.all[scales.Of(p, scale)];
      if (Counts(fine) && Counts(coarse)) ratios.push_back(Thickness(coarse) / Thickness(fine));
    }
    if (ratios.size() * 8 < tried) return kHuge;
    const auto independent = static_cast<float>(Min(ratios.size(), readings_.At(scale).size()));
    return Quantile(ratios, 0.4) / (1 + kGrowthError / std::sqrt(independent));
  }

 private:
  bool Counts(const Reading& reading) const {
    return reading.IsSurface() && (rays_.estimated || Cosine(reading) > 2 * kEdgeOnCosine);
  }

  const Readings& readings_;
  const Rays& rays_;
};

// Whether many neighbourhoods are exactly flat and all of those parallel, as the layers that a camera rounds depth to
// are.
bool HasLayers(std::span<const Reading> finest) {
  Symmetric3<float> normals;
  for (const Reading& reading : finest) {
    if (reading.IsBroad() && reading.thinness < 2e-3f) normals += Symmetric3<float>::Outer(reading.normal);
  }
  return normals.Trace() > kPlainShare * static_cast<float>(finest.size()) &&
         Eigenvalues(normals).largest > 0.999f * normals.Trace();
}

// As a camera does: the rays are mostly within 60 degrees of their mean.
bool LooksOneWay(std::span<const Reading> finest, const Rays& rays) {
  Vec3f heading;
  for (const Reading& reading : finest) heading += rays.Through(reading.position);
  return Norm(heading) > 0.75f * static_cast<float>(finest.size());
}

// The scale at which the thickness levels off, if it does.
std::optional<int> LevelScale(const Evidence& evidence, int finest, int coarsest, bool camera) {
  for (int t = finest; t < coarsest; ++t) {
    // A camera's rounding can make a level of its own, below that of its smooth error.
    if (evidence.Growth(t + 1) > kLevelGrowth || (camera && evidence.Growth(t + 2) > Square(kLevelGrowth))) continue;
    // Where the noise is near the spacing, the finest readings show only the thinnest places.
    while (t < coarsest && evidence.Growth(t + 1) <= kLevelGrowth &&
           evidence.ClearShare(t + 1) > evidence.ClearShare(t) + 0.05f)
      ++t;
    return t;
  }
  return std::nullopt;
}

// Where it grows at every scale, as on real surfaces, what is noise depends on the sensor.
int ScaleWithoutLevel(const Evidence& evidence, int finest, int coarsest, const NoiseModel& model) {
  int chosen = finest;
  for (int t = finest + 1; t <= coarsest; ++t) {
    std::vector<Reading> seen = evidence.At(t);
    if (seen.empty()) continue;
    if (model.camera) {
      // Its error may be smooth over so many pixels that no plane in view is wide enough to show the level.
      const auto thinness = [](const Reading& r) { return r.thickness / r.width; };
      if (seen.size() >= 12 && Quantile(seen, kPlainShare, thinness) < kPlaneThinness) chosen = t;
    } else if (model.rays.known) {
      // Enough to span a few of a LiDAR's beams, each with its own bias, and too little to take a kerb for noise.
      if (t <= finest + 2) chosen = t;
    } else if (evidence.Growth(t) <
               Min<float>(kMostGrowth, chosen == finest ? kHuge : kLevelGrowth * evidence.Growth(chosen))) {
      chosen = t;  // In a map, up to where it grows least.
    } else if (chosen != finest) {
      break;
    }
  }
  return chosen;
}

// Quantile regression of the log thickness, over a grid of shapes.
void FitShape(const Evidence& evidence, const std::vector<float>& acrosses, const std::vector<float>& exponents,
              NoiseModel& model) {
  const std::vector<Reading> seen = evidence.At(model.scale);
  std::vector<float> xs;
  xs.reserve(seen.size());
  for (const Reading& reading : seen)
    xs.push_back(model.rays.known ? model.rays.Range(reading.position)
                                  : reading.radius / static_cast<float>(1 << model.scale) + 1e-20f);
  std::vector<float> ranked = xs;
  model.typical_x = Median(ranked), model.least_x = Quantile(ranked, 0.02), model.most_x = Quantile(ranked, 0.98);
  for (float& x : xs) x = static_cast<float>(Log(x / model.typical_x));

  std::vector<double> along_ray(seen.size()), residuals(seen.size());
  double least_loss = kHuge;
  for (const float across : acrosses) {
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const double share = Square(across) + (1 - Square(across)) * Square(evidence.Cosine(seen[i]));
      along_ray[i] = Log(Square<double>(Evidence::Thickness(seen[i])) / share) / 2;
    }
    for (const float exponent : exponents) {
      for (std::size_t i = 0; i < seen.size(); ++i) residuals[i] = along_ray[i] - exponent * xs[i];
      const double intercept = Quantile(residuals, kPlainShare);
      // Growth must earn its place, and a reading twice too thick is an edge however thick it is.
      double loss = kExponentPrice * exponent * std::sqrt(static_cast<double>(seen.size()));
      for (const double r : residuals)
        loss += r < intercept ? (intercept - r) * (1 - kPlainShare) : Min(r - intercept, 0.7) * kPlainShare;
      if (loss >= least_loss) continue;
      least_loss = loss;
      model.typical = ExpOfAny(intercept) * kPlainShortfall, model.exponent = exponent, model.across = across;
    }
  }
}

// The step of the grid that the points were snapped to, if many have their nearest at one and the same distance.
float GridStep(std::span<const Reading> finest) {
  std::vector<float> nearest(finest.size());
  std::ranges::transform(finest, nearest.begin(), &Reading::nearest);
  const float least = Quantile(nearest, 0.02);
  if (finest.size() < 8 || Quantile(nearest, kPlainShare) > 1.001f * least) return 0;
  // Rounding leaves a surface exactly flat or well roughened. A height map has a grid but keeps its heights.
  const auto is_fine = [&](const Reading& r) { return r.thickness > 2e-3f * least && r.thickness < 0.1f * least; };
  return static_cast<float>(std::ranges::count_if(finest, is_fine)) < kPlainShare * static_cast<float>(finest.size())
             ? least
             : 0;
}

}  // namespace

NoiseModel FitNoise(const Readings& readings, const Rays& rays) {
  NoiseModel model{.rays = rays, .least = GridStep(readings.At(0)) / std::sqrt(12.f)};
  const Evidence evidence(readings, rays);
  int finest = 0;
  while (finest < readings.scales.count && evidence.At(finest).empty()) ++finest;
  if (finest == readings.scales.count) return model;
  const bool layered = model.least == 0 && HasLayers(readings.At(0));
  model.camera = layered || LooksOneWay(readings.At(0), rays);
  const int coarsest = Min(kCoarsestFitted, readings.scales.count - 1);
  const std::optional<int> level = LevelScale(evidence, finest, coarsest, model.camera);
  model.scale = level ? *level : ScaleWithoutLevel(evidence, finest, coarsest, model);
  float growth = 1;
  for (int t = finest + 1; t <= model.scale; ++t)
    growth *= evidence.Growth(t) == kHuge ? 1 : Max(evidence.Growth(t), 1.f);
  model.systematic = Max(1 - Square(kLevelGrowth / growth), 0.f);
  // The knee lies about one scale below the level.
  model.correlated = Max(static_cast<float>(4 << 2 * model.scale) * model.systematic, 1.f);
  // What never levels off for a LiDAR is the roughness of the surfaces. Mostly the ground shows it, at a grazing angle,
  // so a free fit would take it for large noise along the ray.
  const bool rough = !model.camera && !level && model.systematic > 0;
  using Choices = std::vector<float>;
  const Choices acrosses = !rays.known ? Choices{1}
                           : rough     ? Choices{0.5f}
                                       : Choices{1, 0.6f, 0.35f, rays.estimated ? 0.25f : 0.15f};
  // Layers are whole steps of disparity, so their gap grows with the square of the range.
  FitShape(evidence, acrosses, layered && rays.known ? Choices{2} : Choices{0, 0.5f, 1, 1.5f, 2}, model);
  // Readings of flat surfaces that the grid has left exact say nothing of the error that neighbours share.
  if (model.least > model.typical) model.systematic = 0, model.correlated = 1;
  // Where the noise is too small to count, what is left is the shape of the surfaces, which neighbours share.
  std::vector<Reading> probes(readings.At(0).begin(), readings.At(0).end());
  const float resolution = kLeastNoiseOverNearest * Median(probes, &Reading::nearest) + 1e-30f;
  model.systematic = Max(model.systematic, 1 - Square(Max(model.typical, model.least) / resolution));
  return model;
}

}  // namespace facet
