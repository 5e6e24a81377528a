#include "core/report/report.h"

#include "absl/strings/str_cat.h"
#include "kernels/math/vec3.h"

namespace facet {
namespace {

std::string WhyEmpty(const Result& result) {
  const PointCounts& points = result.points;
  const std::uint32_t valid = points.total - points.invalid;
  const std::uint32_t least = result.parameters.options.min_region_points;
  if (points.total == 0) return "the cloud has no points";
  if (valid == 0) return "every point is invalid (NaN, infinite or 0,0,0)";
  if (valid < least) return absl::StrCat("the cloud has ", valid, " valid points and a region needs ", least);
  if (points.outliers * 2 > valid) return "most points are outliers; try a larger beta, or outliers off";
  return absl::StrCat("no ", least, " distinct points form a surface");
}

}  // namespace

Parameters ParametersUsed(const Frame& frame, const Options& options, const Measured& measured) {
  Parameters used{.options = options, .viewpoint = frame.viewpoint};
  const auto unless_given = [&](const char* name, std::optional<double>& metres, double in_unit) {
    if (metres) return;
    metres = in_unit * MetresPer(options.unit);
    used.assumed.emplace_back(name);
  };
  unless_given("beta", used.options.beta, measured.beta);
  unless_given("sample_spacing", used.options.sample_spacing, measured.sample_spacing);
  unless_given("scale", used.options.scale, measured.scale);
  unless_given("noise", used.options.noise, measured.noise);
  if (!frame.viewpoint && measured.scanned_from_origin) {
    used.viewpoint = Vector3{};
    used.assumed.emplace_back("viewpoint");
  }
  if (frame.up) {
    used.up = ToArray(Normalized(ToVec3(*frame.up)));
  } else {
    used.assumed.emplace_back("up");
  }
  return used;
}

void ExplainIfEmpty(Result& result) {
  if (result.regions.empty()) result.notes.insert(result.notes.begin(), "no regions: " + WhyEmpty(result));
}

}  // namespace facet
