#include "core/region_graph/summaries.h"
#include "kernels/executor/atomic.h"
#include "kernels/math/median.h"
#include "kernels/math/scalar_math.h"

namespace facet::FACET_BACKEND {
namespace {

// Lengths are in metres.
constexpr double kBin = 0.025;
constexpr Index kBins = 256;
constexpr Index kMaxRamps = 256;
constexpr double kMinRms = 0.012;  // Steps of 5 cm lie this far from their ramp.
constexpr double kHeightUnit = 1e-4;

struct Ramp {
  Vec3f centroid, bins_uphill, heights_up;  // The two directions are scaled to count bins and height units.
};

struct Bin {
  long long height_sum = 0;
  Index points = 0;
};

// The median jump of a height profile, if most of its climb is made in jumps. A riser may be spread over three bins.
double RiseOf(std::span<const Bin> profile) {
  std::vector<double> heights;
  std::vector<Index> places;
  for (Index i = 0; i < profile.size(); ++i) {
    if (profile[i].points == 0) continue;
    heights.push_back(kHeightUnit * profile[i].height_sum / profile[i].points);
    places.push_back(i);
  }
  if (heights.size() < 8) return 0;
  const double climb = heights.back() - heights.front(), slope = climb / (places.back() - places.front());
  std::vector<double> jumps;
  double jumped = 0;
  Index level_bins = 0;
  for (std::size_t i = 1, foot = 0; i < heights.size(); ++i) {
    if (heights[i] - heights[i - 1] > 0.6 * slope * (places[i] - places[i - 1])) continue;
    ++level_bins;
    if (const double jump = heights[i - 1] - heights[foot]; jump > 0.04 && jump > 4 * slope) {
      jumps.push_back(jump);
      jumped += jump;
    }
    foot = i;
  }
  if (jumps.size() < 2 || jumped < climb / 2 || level_bins * 2 < heights.size()) return 0;
  return Median(jumps);
}

}  // namespace

std::vector<double> MeasureStepsInRamps(Executor& executor, const LabelledCloud& labelled,
                                        const std::vector<Region>& regions, const std::vector<Shape>& shapes,
                                        const Space& space) {
  const double metres = space.metres;
  const Vec3d up = space.up;
  std::vector<Ramp> host_ramps;
  std::vector<Index> host_ramp_of(regions.size(), kNone);
  for (const Region& region : regions) {
    const Vec3d normal = ToVec3(region.normal);
    const double level = std::abs(Dot(normal, up));
    if (!FacesOneWay(shapes[region.id - 1]) || region.rms * metres < kMinRms || level > CosDegrees(8) ||
        level < CosDegrees(50))
      continue;
    host_ramp_of[region.id - 1] = host_ramps.size();
    host_ramps.push_back({(ToVec3(region.centroid) - labelled.cloud.origin).As<float>(),
                          (Normalized(up * Square(level) - normal * Dot(normal, up)) * (metres / kBin)).As<float>(),
                          (up * (metres / kHeightUnit)).As<float>()});
    if (host_ramps.size() == kMaxRamps) break;
  }
  std::vector<double> rises(regions.size());
  if (host_ramps.empty()) return rises;

  const ScratchScope scope(executor);
  const Span<Vec3f> points = labelled.cloud.points;
  const Span<std::int32_t> labels = labelled.labels;
  const Span<Ramp> ramps = executor.Upload(host_ramps);
  const Span<Index> ramp_of = executor.Upload(host_ramp_of);
  const Span<Bin> bins = Fill(executor, executor.Scratch<Bin>(ramps.size() * kBins), {});
  executor.ForEach(points.size(), [=] FACET_KERNEL(Index i) {
    const Index r = labels[i] > 0 ? ramp_of[labels[i] - 1] : kNone;
    if (r == kNone) return;
    const Vec3f p = points[i] - ramps[r].centroid;
    const float place = Dot(p, ramps[r].bins_uphill) + kBins / 2.f;
    if (!(place >= 0 && place < kBins)) return;
    Bin& bin = bins[r * kBins + static_cast<Index>(place)];
    AtomicAdd(bin.height_sum, static_cast<long long>(Clamp(Dot(p, ramps[r].heights_up), -1e9f, 1e9f)));
    AtomicAdd(bin.points, 1u);
  });
  const std::vector<Bin> profiles = executor.Download(bins);
  for (const Region& region : regions) {
    const Index r = host_ramp_of[region.id - 1];
    if (r != kNone) rises[region.id - 1] = RiseOf(std::span(profiles).subspan(r * kBins, kBins)) / metres;
  }
  return rises;
}

}  // namespace facet::FACET_BACKEND
