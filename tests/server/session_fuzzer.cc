// Drives a session with arbitrary requests, through frame assembly to the real pipeline, and checks that each header
// gets one answer and that all memory is given back. Run by ./sanitize fuzz.
#include <fuzzer/FuzzedDataProvider.h>

#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <random>
#include <thread>

#include "proto/wire.h"
#include "server/session.h"

namespace facet::server {
namespace {

void Check(bool condition) {
  if (!condition) std::abort();
}

class ScriptedSession : public Session {
 public:
  explicit ScriptedSession(Engine& engine) : Session(engine, 4'096), engine_(engine) {}

  void Run(const std::vector<v1::StreamRequest>& script) {
    Open(Share{"host", "client", "stream"});
    std::size_t next = 0;
    int headers = 0;
    while (!finished_) {
      if (writing_.exchange(false)) {
        OnWritten();
      } else if (!reading_.exchange(false)) {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        engine_.Tick();
      } else if (next < script.size()) {
        headers += script[next].has_header();
        OnRead(script[next++]);
      } else {
        OnReadsDone();
      }
    }
    Check(answers_ == last_messages_ && (status_.ok() ? answers_ == headers : answers_ <= headers));
  }

 private:
  void StartRead() override { Check(!reading_.exchange(true)); }
  void StartWrite(v1::StreamResponse& message, bool /*compress*/) override {
    Check(message.ByteSizeLong() < wire::kMaxMessageBytes / 2);
    Check(message.answer().error().code() != static_cast<int>(absl::StatusCode::kUnknown));
    answers_ += message.has_answer();
    last_messages_ += message.last();
    Check(!writing_.exchange(true));
  }
  void Finish(const absl::Status& status) override {
    status_ = status;
    Check(!writing_ && !finished_.exchange(true));
  }
  void CancelWrite() override {}

  Engine& engine_;
  std::atomic<bool> reading_ = false, writing_ = false, finished_ = false;
  int answers_ = 0, last_messages_ = 0;
  absl::Status status_;
};

// Mostly near the values that pass validation, as the rest never reach the pipeline.
double Number(FuzzedDataProvider& input) {
  const int code = input.ConsumeIntegralInRange(0, 63);
  if (code < 56) return std::pow(10.0, (code + 28) % 56 / 2.5 - 11);
  return std::array<double, 8>{0, -1, NAN, INFINITY, 1e15, -1e15, 1e300, 0.5}[code - 56];
}

// Sets a few fields by reflection, so that new options are covered as they come.
void Mutate(FuzzedDataProvider& input, google::protobuf::Message& message) {
  using Field = google::protobuf::FieldDescriptor;
  const auto& edit = *message.GetReflection();
  const int fields = message.GetDescriptor()->field_count();
  for (int edits = input.ConsumeIntegralInRange(0, 4); edits > 0 && fields > 0; --edits) {
    const Field* field = message.GetDescriptor()->field(input.ConsumeIntegralInRange(0, fields - 1));
    const bool repeated = field->is_repeated();
    if (field->cpp_type() == Field::CPPTYPE_MESSAGE) {
      Mutate(input, repeated ? *edit.AddMessage(&message, field) : *edit.MutableMessage(&message, field));
    } else if (field->cpp_type() == Field::CPPTYPE_DOUBLE && repeated) {
      for (int i = input.PickValueInArray({3, 3, 4, 6, 1}); i > 0; --i) edit.AddDouble(&message, field, Number(input));
    } else if (field->cpp_type() == Field::CPPTYPE_DOUBLE) {
      edit.SetDouble(&message, field, Number(input));
    } else if (field->cpp_type() == Field::CPPTYPE_UINT32 && repeated) {
      for (int i = 0; i < 3; ++i) edit.AddUInt32(&message, field, input.ConsumeIntegralInRange(0, 24));
    } else if (field->cpp_type() == Field::CPPTYPE_UINT32) {
      edit.SetUInt32(&message, field, input.ConsumeIntegralInRange(0, 70));
    } else if (field->cpp_type() == Field::CPPTYPE_UINT64) {
      edit.SetUInt64(&message, field, input.ConsumeIntegral<std::uint64_t>());
    } else if (field->cpp_type() == Field::CPPTYPE_BOOL) {
      edit.SetBool(&message, field, input.ConsumeBool());
    } else if (field->cpp_type() == Field::CPPTYPE_ENUM) {
      edit.SetEnumValue(&message, field, input.ConsumeIntegralInRange(0, 3));
    }
  }
}

// Patches of planes, lines and single spots, then raw bytes.
std::string Points(FuzzedDataProvider& input) {
  std::vector<float> floats;
  std::minstd_rand random;
  std::uniform_real_distribution<float> unit;
  for (int patches = input.ConsumeIntegralInRange(0, 4); patches > 0; --patches) {
    std::array<float, 3> corner, size;
    for (float& value : corner) value = input.ConsumeIntegral<std::int8_t>() / 16.F;
    for (float& value : size) value = input.ConsumeBool() ? Number(input) : 0;
    for (int i = 3 * input.ConsumeIntegralInRange(0, 255); i > 0; --i) {
      floats.push_back(corner[i % 3] + size[i % 3] * unit(random));
    }
  }
  std::string bytes(floats.size() * sizeof(float), '\0');
  std::copy_n(reinterpret_cast<const char*>(floats.data()), bytes.size(), bytes.data());
  return bytes + input.ConsumeBytesAsString(12 * input.ConsumeIntegralInRange(0, 20));
}

void AddFrame(FuzzedDataProvider& input, std::vector<v1::StreamRequest>& script) {
  std::string data = Points(input);
  v1::FrameHeader& header = *script.emplace_back().mutable_header();
  Mutate(input, header);
  Mutate(input, *header.mutable_options());
  if (input.ConsumeBool()) Mutate(input, *header.mutable_options()->mutable_navigation());
  const std::size_t point_bytes = wire::StrideOf(header.layout()) + 4 * header.given_labels();
  if (header.points() == 0) header.set_points(data.size() / point_bytes);
  data.resize(data.size() / point_bytes * point_bytes);
  for (std::size_t offset = 0; offset < data.size();) {
    v1::StreamRequest& chunk = script.emplace_back();
    chunk.set_data(data.substr(offset, data.size() - input.ConsumeIntegralInRange<std::size_t>(0, data.size() - 1)));
    chunk.set_offset(offset);
    offset += chunk.data().size();
    const auto fault = input.ConsumeIntegral<std::uint8_t>();
    if (fault == 255) chunk.set_offset(offset);
    if (fault == 254) chunk.mutable_data()->push_back('x');
    if (fault == 253) script.pop_back();
  }
}

Engine& TheEngine() {
  static Engine* const engine = [] {
    const Settings settings{.is_private = true,  // No self-test.
                            .backend = "cpu",
                            .threads = 1,
                            .memory_budget = 256 << 20,
                            .max_stream_frames = 2,
                            .max_buffered_bytes = 1 << 20};
    StartLogging(Level::kError);
    return new Engine(settings, OpenDevices(settings).value(), [] {});
  }();
  return *engine;
}

}  // namespace
}  // namespace facet::server

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace facet::server;
  FuzzedDataProvider input(data, size);
  std::vector<facet::v1::StreamRequest> script;
  for (int frames = input.ConsumeIntegralInRange(1, 3); frames > 0; --frames) AddFrame(input, script);
  std::make_shared<ScriptedSession>(TheEngine())->Run(script);
  while (TheEngine().budget.in_use() > 0) std::this_thread::yield();  // A leak shows as a timeout.
  return 0;
}
