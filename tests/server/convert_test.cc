// The tests of options go by the .proto files, so they cover a new one without a change here.

#include "server/convert.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <regex>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace facet::server {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::TextFormat;
using testing::HasSubstr;

template <class T>
T Parse(const std::string& text) {
  T message;
  EXPECT_TRUE(TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

absl::StatusOr<v1::Parameters> Echo(const std::string& header) {
  Task task;
  if (absl::Status status = FromProto(Parse<v1::FrameHeader>(header), task); !status.ok()) return status;
  v1::Result result;
  ToProto({.parameters = {.options = task.options}}, "cpu", result);
  return result.parameters();
}

void ExpectEqual(const Message& actual, const Message& expected) {
  std::string differences;
  bool equal = false;
  {
    google::protobuf::util::MessageDifferencer differencer;
    differencer.ReportDifferencesToString(&differences);
    equal = differencer.Compare(expected, actual);
  }
  EXPECT_TRUE(equal) << differences;
}

// An option that is one value, and where it stands in a header.
struct Scalar {
  const FieldDescriptor* field;
  std::string open;
  std::string close;

  std::string Header(const std::string& value) const { return absl::StrCat(open, field->name(), ": ", value, close); }
};

std::vector<Scalar> ScalarOptions() {
  std::vector<Scalar> scalars;
  const auto add = [&](const google::protobuf::Descriptor* message, const char* open, const char* close) {
    for (int i = 0; i < message->field_count(); ++i) {
      const FieldDescriptor* field = message->field(i);
      if (!field->is_repeated() && !field->message_type()) scalars.push_back({field, open, close});
    }
  };
  add(v1::Options::descriptor(), "options {", "}");
  add(v1::NavigationOptions::descriptor(), "options { navigation {", "}}");
  add(v1::Robot::descriptor(), "options { navigation { robot {", "}}}");
  return scalars;
}

TEST(Convert, EveryRealOptionHasARule) {
  int checked = 0;
  for (const Scalar& option : ScalarOptions()) {
    if (option.field->cpp_type() != FieldDescriptor::CPPTYPE_DOUBLE) continue;
    EXPECT_THAT(std::string(Echo(option.Header("nan")).status().message()),
                HasSubstr(absl::StrCat(option.field->name(), " is nan")));
    ++checked;
  }
  EXPECT_GE(checked, 15);
}

TEST(Convert, TheDefaultsThatTheProtoStatesAreTheCores) {
  const std::map<std::string, std::string> comments = {
#include "generated/option_comments.inc"
  };
  int checked = 0;
  for (const Scalar& option : ScalarOptions()) {
    const std::string& comment = comments.at(std::string(option.field->full_name()));
    SCOPED_TRACE(option.field->full_name());
    EXPECT_THAT(comment, testing::ContainsRegex("[Dd]efault: "));
    std::smatch stated;
    const bool is_number = !option.field->enum_type() && option.field->cpp_type() != FieldDescriptor::CPPTYPE_BOOL;
    const std::regex fixed(is_number ? R"(efault: (-?[\d.]*\d)(\.$| wheeled))" : R"(efault: (\w+)\.$)");
    if (!std::regex_search(comment, stated, fixed)) continue;
    ExpectEqual(Echo(option.open + option.close).value(), Echo(option.Header(stated[1])).value());
    ++checked;
  }
  EXPECT_GE(checked, 17);
}

TEST(Convert, NavigationIsEchoedWithItsDefaultsAndWithoutItsTracks) {
  const std::string same = "route { start: [1, 2, 3] goal: [4, 5, 6] } max_range: 9 body_box: [-1, -2, -3, 1, 2, 3]";
  const v1::Parameters used = Echo("options { navigation {" + same + R"(
      robot { type: legged width: 0.3 }
      tracking { position: [7, 8, 9] tracks { last_id: 4 } } }})")
                                  .value();
  const v1::NavigationOptions& navigation = used.navigation();
  EXPECT_EQ(navigation.robot().width(), 0.3);
  EXPECT_EQ(navigation.robot().max_step(), Robot::Legged().max_step);
  EXPECT_FALSE(navigation.robot().has_blind_radius());
  ExpectEqual(navigation.tracking(), Parse<v1::Tracking>("position: [7, 8, 9] orientation: [0, 0, 0, 1]"));
  ExpectEqual(navigation.route(), Parse<v1::NavigationOptions>(same).route());
  EXPECT_THAT(navigation.body_box(), testing::ElementsAre(-1, -2, -3, 1, 2, 3));
  EXPECT_FALSE(navigation.has_min_range());
  EXPECT_FALSE(Echo("").value().navigation().has_robot());
}

TEST(Convert, AFieldOfTheWrongShapeIsNamed) {
  const auto navigation = [](const std::string& text) { return "options { navigation {" + text + "}}"; };
  const auto tracks = [&](const std::string& text) { return navigation("tracking { tracks {" + text + "}}"); };
  std::string crowd;
  for (std::size_t i = 0; i <= kMaxTracks; ++i) crowd += "tracks {}";
  const std::pair<std::string, std::string> cases[] = {
      {"layout { scalar: 9 }", "layout.scalar is 9 but must be from 0 to 2"},
      {"layout { offsets: 0 }", "layout.offsets has 1 numbers but must have 3"},
      {"up: [0, 1]", "up has 2 numbers but must have 3"},
      {"options { unit: -1 }", "unit is -1 but must be from 0 to 2"},
      {navigation("robot { type: 5 }"), "robot.type is 5 but must be wheeled or legged"},
      {navigation("route { start: [0, 0, 0] }"), "route.goal has 0 numbers but must have 3"},
      {navigation("body_box: [1, 2, 3]"), "body_box has 3 numbers but must have 6"},
      {navigation("tracking { orientation: [0, 0, 1] }"), "tracking.orientation has 3 numbers but must have 4"},
      {tracks("tracks { centre: [0, 0, 0] }"), "a track's normal has 0 numbers but must have 3"},
      {tracks("tracks { normal: [0, 0, 1] centre: [0, 0, 0] extremes: 1 }"),
       "a track's extremes must be three numbers each"},
      {tracks(crowd), "tracking has 1025 tracks but may have 1024"},
  };
  for (const auto& [header, message] : cases) EXPECT_EQ(Echo(header).status(), absl::InvalidArgumentError(message));
}

TEST(Convert, EachTypeOfResultFieldIsWritten) {
  const Polygon polygon{.outer = {{1, 2, 3}, {4, 5, 6}}, .holes = {{{7, 8, 9}}}};
  const Result result{
      .timings = {{"load", 1}, {"map", 2}, {"load", 4}},
      .score = {.nic = 0.5},
      .regions =
          {{.id = 1, .normal = {0, 0, 1}, .kind = RegionKind::kStairs, .outline = {polygon}, .standable = false}},
      .edges = {{.a = 1, .b = 2, .shape = EdgeShape::kStep}},
      .notes = {"first", "second"},
      .route = Route{.reason = "blocked", .regions = {2, 1}},
  };
  v1::Result message;
  ToProto(result, "cpu", message);
  message.clear_parameters();
  ExpectEqual(message, Parse<v1::Result>(R"(
      backend: "cpu" timings_ms { key: "load" value: 5 } timings_ms { key: "map" value: 2 } score { nic: 0.5 } points {}
      regions { id: 1 normal: [0, 0, 1] centroid: [0, 0, 0] kind: stairs standable: false
                outline { outer { xyz: [1, 2, 3, 4, 5, 6] } holes { xyz: [7, 8, 9] } } }
      edges { a: 1 b: 2 shape: step } notes: ["first", "second"] route { reason: "blocked" regions: [2, 1] })"));
}

}  // namespace
}  // namespace facet::server
