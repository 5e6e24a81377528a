// A new option or kind of input needs a case here. New outputs and result fields are compared without one.
#include "tests/server/agreement_cases.h"

#include <google/protobuf/text_format.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/formats/read.h"
#include "client/lib/request.h"
#include "sim/scan.h"
#include "sim/worlds.h"

namespace facet::test {
namespace {

using Points = std::vector<std::array<float, 3>>;

sim::Scan Room(int rows = 32, int columns = 400) {
  return Capture(sim::FurnishedRoom(3), sim::SpinningLidar(rows, columns), 3);
}

// A public scan, or without FACET_TEST_DATA a simulated one.
Points Real(const std::string& name) {
  const char* const folder = std::getenv("FACET_TEST_DATA");
  if (folder == nullptr) return Capture(sim::Yard(name.size()), sim::OutdoorLidar(32, 600), 1).points;
  const formats::Cloud cloud = formats::ReadCloud(std::filesystem::path(folder) / "scans" / (name + ".pcd")).value();
  Points points(cloud.points);
  for (std::size_t i = 0; i < points.size(); ++i) std::ranges::copy(cloud.Position(i), points[i].begin());
  return points;
}

// `header` holds more fields, in protobuf's text format.
v1::SegmentRequest Frame(const client::Request& points, const std::string& header = "") {
  v1::SegmentRequest frame;
  *frame.mutable_header() = points.header;
  frame.set_data(std::string(points.points));
  if (!google::protobuf::TextFormat::MergeFromString(header, frame.mutable_header())) throw std::logic_error(header);
  v1::Outputs* const outputs = frame.mutable_header()->mutable_outputs();
  for (int i = 0; i < v1::Outputs::descriptor()->field_count(); ++i) {
    const auto* const field = v1::Outputs::descriptor()->field(i);
    v1::Outputs::GetReflection()->SetBool(outputs, field, !absl::StartsWith(field->name(), "no_"));
  }
  return frame;
}

v1::SegmentRequest Frame(const Points& points, const std::string& header = "") {
  return Frame(client::View(points), header);
}

v1::SegmentRequest RouteUpStairs() {
  const sim::World world = sim::LoneStaircase();
  const auto place = [&](const char* name) {
    const Vec3d at = world.places.at(name);
    return absl::StrCat("[", absl::StrJoin({at.x, at.y, at.z}, ","), "]");
  };
  return Frame(RegisteredMap(world, {.points = 40'000, .outliers = 0}, 1).points,
               absl::StrCat("options { navigation { robot { type: legged } tracking {} route { start: ", place("start"),
                            " goal: ", place("landing"), " }}}"));
}

// Far from the origin, where floats would not do.
v1::SegmentRequest AsFloat64(const Points& points) {
  std::vector<std::array<double, 3>> far;
  for (const auto& [x, y, z] : points) far.push_back({x + 5e5, y + 6e6, z + 100.});
  return Frame(client::View(far), "options { navigation { robot { type: legged } } }");
}

v1::SegmentRequest WithGivenLabels() {
  const sim::Scan scan = Room();
  v1::SegmentRequest frame = Frame(scan.points, "given_labels: true options { navigation { robot {} } }");
  frame.mutable_data()->append(reinterpret_cast<const char*>(scan.pieces.data()), 4 * scan.pieces.size());
  return frame;
}

}  // namespace

const std::vector<AgreementCase>& AgreementCases() {
  static const std::vector<AgreementCase> cases = {
      {"RealRoom",
       [] {
         return Frame(Real("room_scan1"),
                      "viewpoint: [0,0,0] options { navigation { route { start: [0,0,0] goal: [2,0,0] } } }");
       }},
      {"RealStreet", [] { return Frame(Real("lidar128_street"), "options { navigation { robot {} min_range: 2 } }"); }},
      {"RealStairsAsFloat64", [] { return AsFloat64(Real("stairs_anymal")); }},
      {"RealDepthImageAsInt16", [] { return Frame(client::Quantise(Real("realsense_room"), 1).value()); }},
      {"RouteUpStairs", RouteUpStairs},
      {"RouteFromABlindPatch",
       [] {
         return Frame(Room(48, 500).points,
                      "options { navigation { body_box: [-1,-1,-1,1,1,0] route { start: [0,0,0] goal: [90,0,0] } } }");
       }},
      {"GivenLabels", WithGivenLabels},
      {"ThePapersMethod",
       [] { return Frame(Room().points, "options { refine: false beta: 0.3 scale: 0.3 outliers: object }"); }},
      {"GivenLengths",
       [] {
         return Frame(Room().points,
                      "options { noise: 0.02 sample_spacing: 0.2 neighbours: 9 words: 5 seed: 7 "
                      "distance: by_angle outliers: off }");
       }},
      {"TiltedRoom",
       [] {
         Points points = Room().points;
         for (auto& [x, y, z] : points) std::tie(x, z) = std::pair(0.8F * x - 0.6F * z, 0.6F * x + 0.8F * z);
         return Frame(points);
       }},
      {"NoPoints", [] { return Frame(Points()); }},
      {"OnePoint",
       [] {
         return Frame(Points(1, {1, 2, 3}));
       }},
      {"InvalidPoints",
       [] {
         return Frame(Points(9, {NAN, 0, 0}));
       }},
  };
  return cases;
}

}  // namespace facet::test
