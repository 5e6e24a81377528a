#include "client/cli/summary.h"

#include <unistd.h>

#include <algorithm>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/command.h"

namespace facet::cli {
namespace {

std::string Counted(std::size_t count, const char* noun) {
  return absl::StrFormat("%d %s%s", count, noun, count == 1 ? "" : "s");
}

std::string WhyNoRegions(const v1::PointCounts& points) {
  if (points.total() == 0) return "the file holds no points";
  if (points.invalid() == points.total()) return "every point is invalid: NaN, infinite or at 0,0,0";
  if (points.unassigned() == 0) return "every valid point is an outlier; try --outliers off";
  return "no surface has enough points; try a lower --min-region-points";
}

}  // namespace

std::string Headline(const std::string& path, const v1::Result& result) {
  const v1::PointCounts& points = result.points();
  const auto total = result.timings_ms().find("total");
  std::string text =
      absl::StrFormat("%s: %s, %s, %s, %.1f ms on %s\n", Printable(path), Counted(points.total(), "point"),
                      Counted(result.regions_size(), "region"), Counted(result.edges_size(), "edge"),
                      total == result.timings_ms().end() ? 0 : total->second, Printable(result.backend()));
  if (result.regions().empty() && result.notes().empty()) text += "  note: " + WhyNoRegions(points) + '\n';
  for (const std::string& note : result.notes()) text += "  note: " + Printable(note) + '\n';
  return text;
}

std::string Details(const v1::Result& result) {
  constexpr int kListed = 8;
  const v1::PointCounts& points = result.points();
  std::string text = absl::StrFormat("  points: %d in regions, %d in none, %s, %d invalid\n", points.in_regions(),
                                     points.unassigned(), Counted(points.outliers(), "outlier"), points.invalid());
  if (result.regions().empty()) return text;
  absl::StrAppendFormat(&text, "  score: S_NIC %.3f, S_AIC %.3f\n", result.score().nic(), result.score().aic());
  const std::string& unit = v1::Options::Unit_Name(result.parameters().unit());
  absl::StrAppendFormat(&text, "  %6s %9s  %-8s %10s %9s  %s\n", "region", "points", "kind", "area " + unit + "2",
                        "rms " + unit, "normal");
  for (int i = 0; i < std::min(kListed, result.regions_size()); ++i) {
    const v1::Region& region = result.regions(i);
    absl::StrAppendFormat(&text, "  %6d %9d  %-8s %10.4g %9.2g ", region.id(), region.points(),
                          v1::Region::Kind_Name(region.kind()), region.area(), region.rms());
    for (const double component : region.normal()) absl::StrAppendFormat(&text, " %5.2f", component);
    text += region.planar() ? "\n" : "  (not planar)\n";
  }
  if (result.regions_size() > kListed) absl::StrAppendFormat(&text, "  and %d more\n", result.regions_size() - kListed);
  return text;
}

std::string ComponentTable(const v1::Result& result) {
  constexpr int kListed = 30;
  std::string text = absl::StrFormat("  %9s %9s %19s\n", "component", "points", "log spanning trees");
  for (int i = 0; i < std::min(kListed, result.components_size()); ++i) {
    const v1::Component& component = result.components(i);
    absl::StrAppendFormat(&text, "  %9d %9d %19.2f  %s%s\n", i + 1, component.points(), component.log_trees(),
                          component.kept() ? "kept" : "dropped", component.estimated() ? ", estimated" : "");
  }
  if (result.components_size() > kListed) {
    absl::StrAppendFormat(&text, "  and %d more, which --json lists\n", result.components_size() - kListed);
  }
  return text;
}

Progress::Progress(std::size_t total) : total_(total), enabled_(total > 1 && isatty(STDERR_FILENO)) {}

void Progress::Show(std::size_t done) const {
  constexpr std::size_t kWidth = 30;
  if (!enabled_) return;
  const std::size_t filled = kWidth * done / total_;
  // The cursor goes back to the start, so that a message printed meanwhile covers the bar.
  absl::FPrintF(stderr, "[%s%s] %d/%d files\r", std::string(filled, '#'), std::string(kWidth - filled, '.'), done,
                total_);
}

void Progress::Hide() const {
  if (enabled_) std::fputs("\r\033[K", stderr);
}

std::string MapSummary(const v1::Result& result) {
  const std::string& unit = v1::Options::Unit_Name(result.parameters().unit());
  std::string text;
  for (const v1::Staircase& flight : result.staircases()) {
    absl::StrAppendFormat(&text, "  staircase: %d steps, rise %.3g, going %.3g, width %.4g %s; treads %s\n",
                          flight.steps(), flight.rise(), flight.going(), flight.width(), unit,
                          absl::StrJoin(flight.treads(), " "));
  }
  if (!result.parameters().navigation().has_robot()) return text;
  absl::StrAppendFormat(&text, "  %s robot: standable regions %d, crossable edges %d",
                        v1::Robot::Type_Name(result.parameters().navigation().robot().type()),
                        std::ranges::count_if(result.regions(), &v1::Region::standable),
                        std::ranges::count_if(result.edges(), &v1::Edge::crossable));
  if (result.has_blind_patch()) {
    absl::StrAppendFormat(&text, "; ground assumed within %.4g %s of the sensor's foot", result.blind_patch().radius(),
                          unit);
  }
  return text + '\n';
}

}  // namespace facet::cli
