#include "core/noise/viewpoint.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/math/median.h"
#include "kernels/math/moments.h"

namespace facet {
namespace {

constexpr float kLeastRangeGrowth = 0.1f;  // The log of far range over near.
// Of spacing against range, which is 1 for a scan and 0 for a map. From far outside a scan it is more.
constexpr float kLeastExponent = 0.65f, kMostExponent = 3;
constexpr std::size_t kLeastProbes = 12;
constexpr Index kMostSearched = 96;
constexpr int kSearchRounds = 8;
constexpr float kLeastCosine = 0.2f;  // At a more grazing angle a neighbourhood holds too few scan lines.
constexpr float kExplained = 0.7f;  // A viewpoint explains the spacing if it leaves less than this share of its spread.
constexpr double kMostEdgeOnShare = 0.03;

// Snow and dust are sparse however near they are.
std::vector<Reading> OnSurfacesOrLines(const Readings& readings) {
  std::vector<Reading> kept;
  std::ranges::copy_if(readings.At(0), std::back_inserter(kept),
                       [](const Reading& r) { return r.thickness < 0.15f * r.length; });
  if (kept.size() * 3 < readings.At(0).size()) kept.assign(readings.At(0).begin(), readings.At(0).end());
  return kept;
}

// The mean deviation of the log spacing from what even rays would give: the range over the root of the cosine of
// incidence, which is taken to be no less than `least_cosine`.
double Unexplained(const std::vector<Reading>& probes, const Rays& rays, float least_cosine) {
  std::vector<double> logs;
  logs.reserve(probes.size());
  for (const Reading& probe : probes) {
    const float cosine = probe.IsSurface() ? std::abs(Dot(probe.normal, rays.Through(probe.position))) : 1;
    const double expected = rays.known ? Square<double>(rays.Range(probe.position)) / Max(cosine, least_cosine) : 1;
    logs.push_back(Log(Square<double>(probe.radius) / expected + 1e-300) / 2);
  }
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.) / static_cast<double>(logs.size());
  return std::accumulate(logs.begin(), logs.end(), 0.,
                         [&](double sum, double value) { return sum + std::abs(value - mean); });
}

bool SpacingGrowsFrom(std::vector<Reading> probes, Vec3f viewpoint) {
  if (probes.size() < kLeastProbes) return false;
  const Rays rays{.known = true, .viewpoint = viewpoint};
  const auto range = [&](const Reading& probe) { return SquaredNorm(probe.position - viewpoint); };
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
  const auto spacing = [](const Reading& probe) { return probe.radius; };
  const double of_range = growth(0.5, range) / 2, near = growth(0.25, spacing), far = growth(0.75, spacing);
  return of_range > kLeastRangeGrowth &&
         Min(Unexplained(probes, rays, kLeastCosine), Unexplained(probes, rays, 1)) <
             0.95 * Unexplained(probes, {}, 1) &&
         Max(near, far) > kLeastExponent * of_range && Min(near, far) < kMostExponent * of_range;
}

double EdgeOnShare(std::span<const Reading> readings, Vec3f viewpoint) {
  const Rays rays{.known = true, .viewpoint = viewpoint};
  const auto edge_on = [&](const Reading& r) {
    return r.IsSurface() && std::abs(Dot(r.normal, rays.Through(r.position))) < 2 * kEdgeOnCosine;
  };
  return static_cast<double>(std::ranges::count_if(readings, edge_on)) / static_cast<double>(readings.size());
}

// The spacing grows with the range, and the spot does not lie in the plane of much of the cloud, as a vehicle's origin
// on the ground does.
bool IsScanFrom(const Readings& readings, Vec3f viewpoint) {
  // Scan lines are edge-on too, but only until a neighbourhood holds two.
  const double finest = EdgeOnShare(readings.At(0), viewpoint);
  double least = finest;
  for (int t = 1; t < Min(readings.scales.count, 5); ++t) least = Min(least, EdgeOnShare(readings.At(t), viewpoint));
  return least < kMostEdgeOnShare && (finest > 0.5 || SpacingGrowsFrom(OnSurfacesOrLines(readings), viewpoint));
}

// A compass search from each side of the densest quarter, along its own axes so that turning the cloud changes nothing.
Rays EvenestRays(std::vector<Reading> probes) {
  std::ranges::stable_sort(probes, {}, &Reading::radius);
  Moments all, densest;
  for (const Reading& probe : probes) all.Add(probe.position.As<double>());
  for (const Reading& probe : std::span(probes).first(probes.size() / 4)) densest.Add(probe.position.As<double>());
  const PlaneFit fit = densest.Fit();
  const Vec3d length = Eigenvector(densest.Covariance(), fit.variance.largest),
              axes[] = {length, Cross(fit.normal, length), fit.normal};
  const auto search_from = [&](double side) {
    double step = std::sqrt(fit.variance.largest);
    Rays best{.known = true, .estimated = true, .viewpoint = (fit.centroid + fit.normal * (side * step)).As<float>()};
    double least = Unexplained(probes, best, kLeastCosine);
    for (int round = 0; round < kSearchRounds; ++round) {
      const Vec3f before = best.viewpoint;
      for (const Vec3d axis : axes) {
        const Rays from = best;
        for (const double way : {-step, step}) {
          Rays tried = from;
          tried.viewpoint += (axis * way).As<float>();
          if (const double left = Unexplained(probes, tried, kLeastCosine); left < least) least = left, best = tried;
        }
      }
      if (best.viewpoint == before) step /= 2;
    }
    // Its mirror image under a floor explains the floor as well, but things stand on the side that they are seen from.
    const bool behind =
        Dot(best.viewpoint.As<double>() - fit.centroid, fit.normal) * Dot(all.Mean() - fit.centroid, fit.normal) < 0;
    return std::pair(behind ? least / kExplained : least, best);
  };
  const auto above = search_from(1), below = search_from(-1);
  return (above.first <= below.first ? above : below).second;
}

}  // namespace

bool IsFlatScan(const Readings& readings, Vec3f viewpoint) {
  Moments moments;
  for (const Reading& reading : readings.all) moments.Add(reading.position.As<double>());
  const PlaneFit fit = moments.Fit();
  const auto in_plane = [&](const Reading& r) { return r.thickness < 1e-3f * r.length; };
  // Not all of them: rounding gives a few straight lines some thickness.
  if (moments.weight < 4 || fit.variance.smallest >= 1e-6 * fit.variance.middle ||
      std::ranges::count_if(readings.all, in_plane) < 0.75 * moments.weight)
    return false;

  // Four times the points reach twice as far on a surface, and four times as far on a curve.
  const auto radius_at = [&](int scale) {
    std::vector<Reading> all(readings.At(scale).begin(), readings.At(scale).end());
    return Median(all, &Reading::radius);
  };
  const int scale = Max(readings.scales.count - 2, 1);
  if (scale < readings.scales.count && radius_at(scale) < 2.8f * radius_at(scale - 1)) return false;
  // So does a long strip, but neither is it made of lines nor does it thin out with range.
  const std::span<const Reading> finest = readings.At(0);
  return 2 * std::ranges::count_if(finest, &Reading::IsBroad) < std::ssize(finest) ||
         SpacingGrowsFrom({finest.begin(), finest.end()}, viewpoint);
}

Rays FindRays(const Readings& readings, Vec3f likely, bool given) {
  const Rays exact{.known = true, .viewpoint = likely};
  const bool plausible = IsScanFrom(readings, likely);
  if (plausible && given) return exact;
  // Wide neighbourhoods span the gaps between scan lines, and the noise does not swell them.
  const std::span<const Reading> wide = readings.At(Min(readings.scales.count - 1, 2));
  std::vector<Reading> probes;
  for (std::size_t i = 0; i < wide.size(); i += CeilDiv(wide.size(), kMostSearched)) {
    if (wide[i].IsSurface()) probes.push_back(wide[i]);
  }
  if (probes.size() < 2 * kLeastProbes) return plausible ? exact : Rays{};

  const Rays estimate = EvenestRays(probes);
  const double left = Unexplained(probes, estimate, kLeastCosine);
  // No sensor's rays are quite even, so the estimate always does a little better than the true viewpoint.
  const float typical_range = Median(probes, [&](const Reading& probe) { return estimate.Range(probe.position); });
  if (plausible &&
      (left > kExplained * Unexplained(probes, exact, kLeastCosine) || estimate.Range(likely) < typical_range))
    return exact;
  const bool explains = left < kExplained * Unexplained(probes, {}, 1);
  return explains && SpacingGrowsFrom(OnSurfacesOrLines(readings), estimate.viewpoint) ? estimate
         : plausible                                                                   ? exact
                                                                                       : Rays{};
}

}  // namespace facet
