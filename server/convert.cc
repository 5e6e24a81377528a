#include "server/convert.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "proto/wire.h"
#include "server/navigation_convert.h"

namespace facet::server {
namespace {

template <class T, class Numbers>
absl::Status ReadTriple(const char* field, const Numbers& numbers, T& target) {
  if (numbers.size() == 3) target = {{numbers[0], numbers[1], numbers[2]}};
  if (numbers.empty() || numbers.size() == 3) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(field, " has ", numbers.size(), " numbers but must have 3"));
}

// The core's enums have the wire's numbers.
template <class Enum>
absl::Status ReadEnum(const char* field, int value, int count, Enum& target) {
  if (value < 0 || value >= count) {
    return absl::InvalidArgumentError(absl::StrCat(field, " is ", value, " but must be from 0 to ", count - 1));
  }
  target = static_cast<Enum>(value);
  return absl::OkStatus();
}

absl::Status ReadLayout(const v1::PointLayout& message, PointLayout& layout) {
  const std::uint32_t size = wire::BytesOf(message.scalar());
  layout.stride = wire::StrideOf(message);
  layout.offsets = {0, size, 2 * size};
  if (message.has_step()) layout.step = message.step();
  absl::Status status = ReadEnum("layout.scalar", message.scalar(), v1::PointLayout::Scalar_ARRAYSIZE, layout.scalar);
  status.Update(ReadTriple("layout.offsets", message.offsets(), layout.offsets));
  return status;
}

absl::Status ReadOptions(const v1::Options& message, Options& options) {
  if (message.has_beta()) options.beta = message.beta();
  if (message.has_min_log_trees()) options.min_log_trees = message.min_log_trees();
  if (message.has_sample_spacing()) options.sample_spacing = message.sample_spacing();
  if (message.has_scale()) options.scale = message.scale();
  if (message.has_neighbours()) options.neighbours = message.neighbours();
  if (message.has_words()) options.words = message.words();
  if (message.has_merge_threshold()) options.merge_threshold = message.merge_threshold();
  if (message.has_min_region_points()) options.min_region_points = message.min_region_points();
  if (message.has_refine()) options.refine = message.refine();
  if (message.has_noise()) options.noise = message.noise();
  if (message.has_psi()) options.psi = message.psi();
  if (message.has_seed()) options.seed = message.seed();

  absl::StatusOr<NavigationOptions> navigation = NavigationFromProto(message.navigation());
  if (!navigation.ok()) return navigation.status();
  options.navigation = *std::move(navigation);

  absl::Status status = ReadEnum("unit", message.unit(), v1::Options::Unit_ARRAYSIZE, options.unit);
  status.Update(ReadEnum("outliers", message.outliers(), v1::Options::Outliers_ARRAYSIZE, options.outliers));
  status.Update(ReadEnum("distance", message.distance(), v1::Options::Distance_ARRAYSIZE, options.distance));
  return status;
}

void Write(const Vector3& vector, google::protobuf::RepeatedField<double>* field) {
  field->Add(vector.begin(), vector.end());
}

void Write(const Parameters& parameters, v1::Parameters& message) {
  const Options& options = parameters.options;
  message.set_unit(static_cast<v1::Options::Unit>(options.unit));
  message.set_outliers(static_cast<v1::Options::Outliers>(options.outliers));
  message.set_beta(options.beta.value_or(0));
  message.set_min_log_trees(options.min_log_trees);
  message.set_sample_spacing(options.sample_spacing.value_or(0));
  message.set_scale(options.scale.value_or(0));
  message.set_neighbours(options.neighbours);
  message.set_words(options.words);
  message.set_distance(static_cast<v1::Options::Distance>(options.distance));
  message.set_merge_threshold(options.merge_threshold);
  message.set_min_region_points(options.min_region_points);
  message.set_refine(options.refine);
  message.set_noise(options.noise.value_or(0));
  message.set_psi(options.psi);
  message.set_seed(options.seed);
  if (parameters.viewpoint) Write(*parameters.viewpoint, message.mutable_viewpoint());
  Write(parameters.up, message.mutable_up());
  for (const std::string& name : parameters.assumed) message.add_assumed(name);
}

void Write(const Score& score, v1::Score& message) {
  message.set_nic(score.nic);
  message.set_aic(score.aic);
  message.set_standard_error(score.standard_error);
  message.set_regions(score.regions);
  message.set_samples(score.samples);
}

void Write(const PointCounts& counts, v1::PointCounts& message) {
  message.set_total(counts.total);
  message.set_in_regions(counts.in_regions);
  message.set_unassigned(counts.unassigned);
  message.set_outliers(counts.outliers);
  message.set_invalid(counts.invalid);
}

void Write(const Region& region, v1::Region& message) {
  message.set_id(region.id);
  message.set_points(region.points);
  message.set_planar(region.planar);
  Write(region.normal, message.mutable_normal());
  message.set_offset(region.offset);
  Write(region.centroid, message.mutable_centroid());
  message.set_rms(region.rms);
  message.set_area(region.area);
  message.set_kind(static_cast<v1::Region::Kind>(region.kind));
}

void Write(const Component& component, v1::Component& message) {
  message.set_points(component.points);
  message.set_log_trees(component.log_trees);
  message.set_estimated(component.estimated);
  message.set_kept(component.kept);
}

}  // namespace

absl::Status FromProto(const v1::FrameHeader& header, Task& task) {
  const v1::Outputs& outputs = header.outputs();
  task.outputs = {.labels = !outputs.no_labels(),
                  .normals = outputs.normals(),
                  .saliencies = outputs.saliencies(),
                  .words = outputs.words(),
                  .components = outputs.components()};
  task.frame.points = std::min<std::uint64_t>(header.points(), UINT32_MAX);
  absl::Status status = ReadLayout(header.layout(), task.frame.layout);
  status.Update(ReadTriple("origin", header.origin(), task.frame.origin));
  status.Update(ReadTriple("viewpoint", header.viewpoint(), task.frame.viewpoint));
  status.Update(ReadTriple("up", header.up(), task.frame.up));
  status.Update(ReadOptions(header.options(), task.options));
  status.Update(ValidateHeader(task.frame));
  status.Update(Validate(task.options));
  return status;
}

void ToProto(const Result& result, const std::string& backend, v1::Result& message) {
  message.set_backend(backend);
  Write(result.parameters, *message.mutable_parameters());
  for (const StageTime& time : result.timings) (*message.mutable_timings_ms())[time.stage] += time.milliseconds;
  Write(result.score, *message.mutable_score());
  Write(result.points, *message.mutable_points());
  for (const Region& region : result.regions) Write(region, *message.add_regions());
  message.set_component_count(result.component_count);
  for (const Component& component : result.components) Write(component, *message.add_components());
  for (const std::string& note : result.notes) message.add_notes(note);
  AddNavigation(result, message);
}

}  // namespace facet::server
