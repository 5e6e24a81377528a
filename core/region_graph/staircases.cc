#include <algorithm>
#include <optional>

#include "core/region_graph/edges.h"
#include "kernels/math/scalar_math.h"

namespace facet {
namespace {

// Wider than any building code, in metres.
constexpr Interval kRises{0.06, 0.27}, kGoings{0.14, 0.65};
constexpr double kMinWidth = 0.25;
constexpr double kTreadTilt = 10, kTurn = 20;  // Degrees.
constexpr double kUnevenness = 0.3;
constexpr double kLandingOverGoing = 2;
constexpr std::size_t kMinSteps = 3;

// The front rim of a step.
struct Nosing {
  Index lower = 0, upper = 0;
  double rise = 0, width = 0;
  Vec3d middle, heading;
  // The longest flight that starts here.
  Index next = kNone;
  std::size_t steps = 1;
  double going = 0;
};

bool Alike(double a, double b) { return std::abs(a - b) <= kUnevenness * Max(a, b); }
bool Within(double value, Interval range) { return value >= range.low && value <= range.high; }

// The rims at the two ends of a tread point opposite ways, and leave the sum of them all pointing to the front.
std::optional<Nosing> NosingOf(const Step& step, const std::vector<OutlinedPlane>& surfaces, Vec3d up) {
  const auto level = [&](Vec3d v) { return Normalized(v - up * Dot(v, up)); };
  Vec3d sum, front, middle;
  for (const Rim& rim : step.rims) sum += rim.outward * rim.length();
  double length = 0;
  Interval ends{kHuge, -kHuge};
  for (const Rim& rim : step.rims) {
    if (Dot(rim.outward, level(sum)) < CosDegrees(40)) continue;
    front += rim.outward * rim.length();
    middle += rim.middle() * rim.length();
    length += rim.length();
  }
  if (length < kMinWidth) return {};
  const Vec3d heading = -level(front), across = Cross(up, heading);
  for (const Rim& rim : step.rims) {
    for (const Vec3d p : {rim.from, rim.to}) ends = {Min(ends.low, Dot(p, across)), Max(ends.high, Dot(p, across))};
  }
  middle = middle * (1 / length);
  // Between the middles of the treads: blurred risers tilt a tread's plane, which shrinks the step at the rim.
  const Vec3d inset = heading * kGoings.low;
  const double rise = surfaces[step.lower].Above(middle - inset, up) - surfaces[step.upper].Above(middle + inset, up);
  return Nosing{step.lower, step.upper, rise, ends.length(), middle, heading};
}

void Chain(Nosing& nosing, const Nosing& above, Index above_index, Vec3d up) {
  const Vec3d heading = Normalized(nosing.heading * nosing.width + above.heading * above.width);
  const double going = Dot(above.middle - nosing.middle, heading);
  const double aside = std::abs(Dot(above.middle - nosing.middle, Cross(up, heading)));
  if (Dot(nosing.heading, above.heading) < CosDegrees(kTurn) || !Alike(nosing.rise, above.rise) ||
      !Within(going, kGoings) || going < 0.8 * nosing.rise || aside > (nosing.width + above.width) / 2) {
    return;
  }
  if (above.next != kNone && !Alike(going, above.going)) return;
  if (above.steps + 1 > nosing.steps) nosing.next = above_index, nosing.steps = above.steps + 1, nosing.going = going;
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// The median over pairs of values, so that one ragged rim cannot sway it.
double TypicalIncrease(const std::vector<double>& values) {
  constexpr std::size_t kFurthest = 16;
  std::vector<double> increases;
  for (std::size_t i = 1; i < values.size(); ++i) {
    for (std::size_t apart = 1; apart <= Min(i, kFurthest); ++apart)
      increases.push_back((values[i] - values[i - apart]) / apart);
  }
  return Median(increases);
}

Staircase Measure(const std::vector<Nosing>& flight, const std::vector<OutlinedPlane>& surfaces, const Space& space) {
  Vec3d heading;

  for (const Nosing& nosing : flight) heading += nosing.heading * Square(nosing.width);
  heading = Normalized(heading);
  double climb = 0;
  std::vector<double> distances, widths;
  for (const Nosing& nosing : flight) {
    distances.push_back(Dot(nosing.middle, heading));
    widths.push_back(nosing.width);
    climb += nosing.rise;
  }
  const double going = TypicalIncrease(distances);
  Staircase staircase{.rise = climb / flight.size() / space.metres,
                      .going = going / space.metres,
                      .width = Median(widths) / space.metres,
                      .heading = ToArray(heading),
                      .steps = static_cast<std::uint32_t>(flight.size())};
  const auto add_end = [&](Index s, std::uint32_t& landing) {
    if (surfaces[s].Extent(heading).length() > kLandingOverGoing * going) {
      landing = s + 1;
    } else {
      staircase.treads.push_back(s + 1);
    }
  };
  add_end(flight.front().lower, staircase.bottom);
  for (std::size_t i = 1; i < flight.size(); ++i) staircase.treads.push_back(flight[i].lower + 1);
  add_end(flight.back().upper, staircase.top);
  return staircase;
}

}  // namespace

std::vector<Staircase> FindStaircases(const std::vector<OutlinedPlane>& surfaces, const std::vector<Step>& steps,
                                      const Space& space) {
  const auto level = [&](Index s) { return Dot(surfaces[s].normal, space.up) > CosDegrees(kTreadTilt); };
  std::vector<Nosing> nosings;
  for (const Step& step : steps) {
    if (!Within(step.height, kRises) || !level(step.lower) || !level(step.upper)) continue;
    if (const std::optional<Nosing> nosing = NosingOf(step, surfaces, space.up)) nosings.push_back(*nosing);
  }
  if (nosings.size() < kMinSteps) return {};

  std::ranges::stable_sort(nosings, std::greater{}, [&](const Nosing& n) { return Dot(n.middle, space.up); });
  std::vector<std::vector<Index>> standing_on(surfaces.size());
  std::vector<Index> starts;
  for (Index n = 0; n < nosings.size(); ++n) {
    for (const Index above : standing_on[nosings[n].upper]) Chain(nosings[n], nosings[above], above, space.up);
    standing_on[nosings[n].lower].push_back(n);
    if (nosings[n].steps >= kMinSteps) starts.push_back(n);
  }

  std::ranges::stable_sort(starts, std::greater{},
                           [&](Index n) { return std::pair(nosings[n].steps, nosings[n].width); });
  std::vector<Staircase> staircases;
  std::vector<bool> taken(surfaces.size());
  for (const Index start : starts) {
    std::vector<Nosing> flight;
    for (Index n = start; n != kNone && !taken[nosings[n].upper]; n = nosings[n].next) flight.push_back(nosings[n]);
    if (flight.size() < nosings[start].steps || taken[nosings[start].lower]) continue;
    staircases.push_back(Measure(flight, surfaces, space));
    for (const std::uint32_t id : staircases.back().treads) taken[id - 1] = true;
  }
  return staircases;
}

}  // namespace facet
