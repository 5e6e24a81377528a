// proto/codegen/core_fields.cc pairs the fields by name. This file says how each type of value is converted, so a new
// field needs no line here unless its type is new too.

#include "server/convert.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "generated/core_fields.inc"
#include "proto/wire.h"

namespace facet::server {
namespace {

using google::protobuf::Message;
using google::protobuf::RepeatedField;
using google::protobuf::RepeatedPtrField;

// Reads the fields of one message, and keeps the first fault in their shape. Validate checks their values.
class Reader {
 public:
  // `prefix` goes before a field's name in an error.
  Reader(std::string prefix, absl::Status& status) : prefix_(std::move(prefix)), status_(status) {}

  void operator()(const char* name, const auto& from, auto& to) const { Read(name, from, to); }

 private:
  void Refuse(const char* name, const auto&... fault) const {
    if (status_.ok()) status_ = absl::InvalidArgumentError(absl::StrCat(prefix_, name, " ", fault...));
  }
  void ReadMessage(std::string prefix, const auto& from, auto& to) const {
    fields::ReadFields(from, to, Reader(std::move(prefix), status_));
  }

  template <class Wire, class Core>
  void Read(const char* name, const Wire& from, Core& to) const {
    if constexpr (std::derived_from<Wire, Message>) {
      ReadMessage(absl::StrCat(name, "."), from, to);
    } else if constexpr (!std::is_enum_v<Wire>) {
      to = fields::Exactly<Core>(from);
    } else if (const std::optional<Core> known = fields::ToCore<Core>(from)) {
      to = *known;
    } else {
      const int count = google::protobuf::GetEnumDescriptor<Wire>()->value_count();
      Refuse(name, "is ", static_cast<int>(from), " but must be from 0 to ", count - 1);
    }
  }

  template <class Wire, class Core>
  void Read(const char* name, const Wire& from, std::optional<Core>& to) const {
    Read(name, from, to.emplace());
  }

  template <class T, std::size_t kSize>
  void Read(const char* name, const RepeatedField<T>& from, std::array<T, kSize>& to) const {
    if (from.size() != kSize) return Refuse(name, "has ", from.size(), " numbers but must have ", kSize);
    std::ranges::copy(from, to.begin());
  }

  void Read(const char* name, const RepeatedField<double>& xyz, std::vector<Vector3>& to) const {
    if (xyz.size() % 3 != 0) return Refuse(name, "must be three numbers each");
    for (int i = 0; i < xyz.size(); i += 3) to.push_back({xyz[i], xyz[i + 1], xyz[i + 2]});
  }

  void Read(const char* name, const RepeatedField<double>& from, BodyBox& to) const {
    std::array<double, 6> sides{};
    Read(name, from, sides);
    to = {{sides[0], sides[1], sides[2]}, {sides[3], sides[4], sides[5]}};
  }

  void Read(const char*, const v1::NavigationOptions& from, NavigationOptions& to) const { ReadMessage("", from, to); }

  void Read(const char*, const v1::Robot& from, Robot& to) const {
    if (!v1::Robot::Type_IsValid(from.type())) {
      return Refuse("robot.type", "is ", static_cast<int>(from.type()), " but must be wheeled or legged");
    }
    to = from.type() == v1::Robot::legged ? Robot::Legged() : Robot::Wheeled();
    ReadMessage("robot.", from, to);
  }

  // Counted first, so that a header cannot make the server hold many times its size.
  void Read(const char*, const RepeatedPtrField<v1::Tracks::Track>& from, std::vector<Track>& to) const {
    if (from.size() > static_cast<int>(kMaxTracks)) {
      return Reader("", status_).Refuse("tracking", "has ", from.size(), " tracks but may have ", kMaxTracks);
    }
    for (const v1::Tracks::Track& track : from) ReadMessage("a track's ", track, to.emplace_back());
  }

  std::string prefix_;
  absl::Status& status_;
};

struct Writer {
  void operator()(const auto& from, std::derived_from<Message> auto& to) const { fields::WriteFields(from, to, *this); }

  template <class Core, std::derived_from<Message> Wire>
  void operator()(const std::vector<Core>& from, RepeatedPtrField<Wire>& to) const {
    to.Reserve(static_cast<int>(from.size()));
    for (const Core& item : from) (*this)(item, *to.Add());
  }

  // Numbers or strings.
  template <std::ranges::range Core, std::ranges::range Wire>
  requires std::same_as<typename Core::value_type, typename Wire::value_type>
  void operator()(const Core& from, Wire& to) const { to.Add(from.begin(), from.end()); }

  void operator()(const std::vector<Vector3>& points, RepeatedField<double>& xyz) const {
    xyz.Reserve(static_cast<int>(3 * points.size()));
    for (const Vector3& point : points) (*this)(point, xyz);
  }

  void operator()(const std::vector<Vector3>& corners, v1::Polygon::Ring& to) const {
    (*this)(corners, *to.mutable_xyz());
  }

  void operator()(const BodyBox& box, RepeatedField<double>& to) const { (*this)(std::vector{box.low, box.high}, to); }
};

}  // namespace

absl::Status FromProto(const v1::FrameHeader& header, Task& task) {
  absl::Status status;
  const Reader read("", status);
  Frame& frame = task.frame;
  frame.points = std::min<std::uint64_t>(header.points(), UINT32_MAX);

  const std::uint32_t size = wire::BytesOf(header.layout().scalar());
  frame.layout.offsets = {0, size, 2 * size};
  read("layout", header.layout(), frame.layout);
  frame.layout.stride = wire::StrideOf(header.layout());

  if (!header.origin().empty()) read("origin", header.origin(), frame.origin);
  if (!header.viewpoint().empty()) read("viewpoint", header.viewpoint(), frame.viewpoint);
  if (!header.up().empty()) read("up", header.up(), frame.up);
  fields::ReadFields(header.options(), task.options, read);
  fields::ReadFields(header.outputs(), task.outputs, read);
  task.outputs.labels = !header.outputs().no_labels();

  status.Update(ValidateHeader(frame));
  status.Update(Validate(task.options));
  return status;
}

void ToProto(const Result& result, const std::string& backend, v1::Result& message) {
  Writer()(result, message);
  message.set_backend(backend);
  for (const StageTime& time : result.timings) (*message.mutable_timings_ms())[time.stage] += time.milliseconds;
}

}  // namespace facet::server
