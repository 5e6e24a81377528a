#include "core/report/report.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/region_graph/creases.h"

namespace facet {
namespace {

std::string WhyEmpty(const PointCounts& points, std::uint32_t least) {
  const std::uint32_t valid = points.total - points.invalid;
  if (points.total == 0) return "the cloud has no points";
  if (valid == 0) return "every point is invalid (NaN, infinite or 0,0,0)";
  if (valid < least) return absl::StrCat("the cloud has ", valid, " valid points and a region needs ", least);
  if (points.outliers * 2 > valid) return "most points are outliers; try a larger beta, or outliers off";
  return absl::StrCat("no ", least, " distinct points form a surface");
}

std::vector<std::string> Notes(const Options& options, const Findings& findings) {
  const RegionGraph& graph = findings.graph;
  std::vector<std::string> notes;
  if (findings.flat_scan) {
    notes.emplace_back(
        "no regions: the points are curves in one plane, as a 2D laser scan's are, and that plane is no surface");
  } else if (graph.regions.empty()) {
    notes.push_back("no regions: " + WhyEmpty(findings.counts, options.min_region_points));
  }
  if (graph.edges_left_out) {
    notes.push_back(absl::StrCat("more than ", kMaxPairs, " pairs of regions touch; some edges are left out"));
  }
  if (!graph.doubt_about_up.empty()) notes.push_back(graph.doubt_about_up);
  if (findings.travel && !findings.travel->note.empty()) notes.push_back(findings.travel->note);
  return notes;
}

SensorNoise InMetres(const NoiseModel& model, double metres) {
  const double along_ray = Max(model.typical, model.least) * metres;
  return {.rays = model.rays.exact() ? SensorNoise::Rays::kKnown
                  : model.rays.known ? SensorNoise::Rays::kEstimated
                                     : SensorNoise::Rays::kUnknown,
          .along_ray = along_ray,
          .across_ray = Max(model.across * model.typical, model.least) * metres,
          .reference = model.typical_x * metres,
          .exponent = model.exponent,
          .correlated_share = model.systematic,
          .correlated_points = model.correlated};
}

Parameters ParametersUsed(const Frame& frame, const Options& options, const Findings& findings) {
  Parameters used{.options = options, .viewpoint = findings.viewpoint, .up = ToArray(findings.graph.space.up)};
  used.noise_model = InMetres(findings.noise, MetresPer(options.unit));
  const auto unless_given = [&](const char* name, std::optional<double>& metres, double in_unit) {
    if (metres) return;
    metres = in_unit * MetresPer(options.unit);
    used.assumed.emplace_back(name);
  };
  unless_given("beta", used.options.beta, findings.lengths.beta);
  unless_given("sample_spacing", used.options.sample_spacing, findings.lengths.sample_spacing);
  unless_given("scale", used.options.scale, findings.lengths.scale);
  unless_given("noise", used.options.noise, findings.lengths.noise);
  if (!frame.viewpoint && findings.viewpoint) used.assumed.emplace_back("viewpoint");
  if (!frame.up) used.assumed.emplace_back("up");

  NavigationOptions& navigation = used.options.navigation;
  if (findings.travel) {
    const bool given = navigation.robot && navigation.robot->blind_radius;
    if (!given && findings.travel->robot.blind_radius) used.assumed.emplace_back("navigation.robot.blind_radius");
    navigation.robot = findings.travel->robot;
  }
  if (navigation.tracking) navigation.tracking->tracks = {};
  return used;
}

void AddTravel(Travel travel, Result& result) {
  for (Region& region : result.regions) region.standable = travel.standable[region.id - 1];
  for (std::size_t e = 0; e < result.edges.size(); ++e) result.edges[e].crossable = travel.crossable[e];
  std::ranges::move(travel.shortcuts, std::back_inserter(result.edges));
  std::ranges::sort(result.edges, {}, [](const Edge& edge) { return std::pair(edge.a, edge.b); });
  result.blind_patch = travel.blind_patch;
  result.route = std::move(travel.route);
}

}  // namespace

Result Report(const Frame& frame, const Options& options, Findings findings) {
  std::vector<std::string> notes = Notes(options, findings);
  Result result{.parameters = ParametersUsed(frame, options, findings),
                .timings = std::move(findings.timings),
                .score = findings.score,
                .points = findings.counts,
                .regions = std::move(findings.graph.regions),
                .edges = std::move(findings.graph.edges),
                .component_count = findings.component_count,
                .components = std::move(findings.components),
                .notes = std::move(notes),
                .staircases = std::move(findings.graph.staircases),
                .up_implausible = !findings.graph.doubt_about_up.empty(),
                .labels = std::move(findings.per_point.labels),
                .normals = std::move(findings.per_point.normals),
                .saliencies = std::move(findings.per_point.saliencies),
                .words = std::move(findings.per_point.words)};
  if (findings.travel) AddTravel(*std::move(findings.travel), result);
  if (findings.tracked) {
    for (Region& region : result.regions) region.track = findings.tracked->ids[region.id - 1];
    result.tracks = std::move(findings.tracked->tracks);
  }
  return result;
}

}  // namespace facet
