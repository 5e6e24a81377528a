// Frames go through gRPC to a server with the CUDA back end, and each answer must be the CPU's, bit for bit.
#include <gmock/gmock.h>
#include <google/protobuf/util/message_differencer.h>
#include <grpcpp/grpcpp.h>

#include <future>
#include <set>

#include "client/lib/private_server.h"
#include "facet/v1/service.grpc.pb.h"
#include "proto/wire.h"
#include "tests/server/agreement_cases.h"

namespace facet::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

std::vector<const FieldDescriptor*> FieldsSetIn(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

// By reflection, not the client library's named arrays, so that nothing added to the protocol is left out.
struct Answer {
  v1::Result result;
  std::map<std::string, std::string> arrays;
};

class Server {
 public:
  explicit Server(const std::string& backend, bool separate_buffers = false) : process_({"--backend=" + backend}) {
    if (separate_buffers) setenv("FACET_SEPARATE_BUFFERS", "1", 1);
    status = process_.EnsureRunning();
    unsetenv("FACET_SEPARATE_BUFFERS");
  }

  Answer Segment(const v1::SegmentRequest& frame) const {
    const auto stub = v1::Facet::NewStub(grpc::CreateChannel(process_.address(), grpc::InsecureChannelCredentials()));
    grpc::ClientContext context;
    const auto stream = stub->SegmentStream(&context);
    v1::StreamRequest request;
    *request.mutable_header() = frame.header();
    do {
      request.set_data(frame.data().substr(request.offset(), wire::kChunkBytes));
      stream->Write(request);
      request.clear_header();
      request.set_offset(request.offset() + wire::kChunkBytes);
    } while (request.offset() < frame.data().size());
    stream->WritesDone();

    Answer answer;
    for (v1::StreamResponse response; stream->Read(&response);) {
      EXPECT_EQ(response.answer().error().message(), "");
      answer.result.MergeFrom(response.answer().result());
      for (const FieldDescriptor* field : FieldsSetIn(response.arrays())) {
        answer.arrays[std::string(field->name())] += v1::Arrays::GetReflection()->GetString(response.arrays(), field);
      }
    }
    EXPECT_EQ(stream->Finish().error_message(), "");
    if (const auto large = answer.arrays.extract("result")) answer.result.ParseFromString(large.mapped());
    return answer;
  }

  absl::Status status;

 private:
  client::PrivateServer process_;
};

const Server& Cpu() {
  static const Server server("cpu");
  return server;
}
const Server& Gpu() {
  static const Server server("cuda");
  return server;
}
const Server& GpuWithSeparateBuffers() {
  static const Server server("cuda", true);
  return server;
}

void ExpectSame(Answer cpu, Answer gpu) {
  ASSERT_EQ(cpu.result.backend(), "cpu");
  ASSERT_EQ(gpu.result.backend(), "cuda");
  for (v1::Result* result : {&cpu.result, &gpu.result}) result->clear_backend(), result->clear_timings_ms();
  if (cpu.result.SerializeAsString() != gpu.result.SerializeAsString()) {
    std::string differences;
    google::protobuf::util::MessageDifferencer differencer;
    differencer.ReportDifferencesToString(&differences);
    differencer.Compare(cpu.result, gpu.result);
    ADD_FAILURE() << "the results differ, if only in the sign of a zero:\n" << differences.substr(0, 2000);
  }
  EXPECT_EQ(cpu.arrays.size(), gpu.arrays.size());
  for (const auto& [name, bytes] : cpu.arrays) {
    EXPECT_TRUE(bytes == gpu.arrays[name])
        << name << " differ from byte " << std::ranges::mismatch(bytes, gpu.arrays[name]).in1 - bytes.begin();
  }
}

class OnGpuToo : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    ASSERT_EQ(Cpu().status, absl::OkStatus());
    if (Gpu().status.ok()) return;
    ASSERT_FALSE(std::getenv("FACET_REQUIRE_GPU")) << Gpu().status;
    ASSERT_THAT(Gpu().status.ToString(), testing::HasSubstr("there is none"));
    GTEST_SKIP() << Gpu().status;
  }
};

TEST_P(OnGpuToo, TheWholeAnswerIsTheCpus) {
  const v1::SegmentRequest frame = AgreementCases()[GetParam()].make();
  const Answer expected = Cpu().Segment(frame);
  ExpectSame(expected, Gpu().Segment(frame));
  SCOPED_TRACE("with separate buffers");
  ExpectSame(expected, GpuWithSeparateBuffers().Segment(frame));
}

INSTANTIATE_TEST_SUITE_P(, OnGpuToo, testing::Range<int>(0, AgreementCases().size()),
                         [](const auto& info) { return AgreementCases()[info.param].name; });

using OnGpuTooAtOnce = OnGpuToo;

TEST_F(OnGpuTooAtOnce, WorkersDoNotDisturbEachOther) {
  std::vector<std::future<void>> calls;
  for (const AgreementCase& each : AgreementCases()) {
    const v1::SegmentRequest frame = each.make();
    if (frame.header().points() > 15'000) continue;
    calls.push_back(std::async(std::launch::async, [=] { ExpectSame(Cpu().Segment(frame), Gpu().Segment(frame)); }));
  }
  EXPECT_GT(calls.size(), 4);
}

void AddFieldsSetIn(const Message& message, std::set<std::string>& names) {
  const auto& reflection = *message.GetReflection();
  for (const FieldDescriptor* field : FieldsSetIn(message)) {
    names.emplace(field->full_name());
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) AddFieldsSetIn(reflection.GetMessage(message, field), names);
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i) {
      AddFieldsSetIn(reflection.GetRepeatedMessage(message, field, i), names);
    }
  }
}

// Two empty fields agree too. This makes each new stage bring a case that runs it.
TEST(AgreementCases, FillEveryPartOfAnAnswer) {
  ASSERT_EQ(Cpu().status, absl::OkStatus());
  std::set<std::string> filled = {"facet.v1.Arrays.result"};
  for (const AgreementCase& each : AgreementCases()) {
    const Answer answer = Cpu().Segment(each.make());
    AddFieldsSetIn(answer.result, filled);
    for (const auto& [name, bytes] : answer.arrays) filled.insert("facet.v1.Arrays." + name);
  }
  for (const auto* type : {v1::Arrays::descriptor(), v1::Result::descriptor(), v1::Region::descriptor(),
                           v1::Edge::descriptor(), v1::Route::descriptor()}) {
    for (int i = 0; i < type->field_count(); ++i) {
      const std::string name(type->field(i)->full_name());
      EXPECT_TRUE(filled.contains(name)) << "no case in agreement_cases.cc fills " << name;
    }
  }
}

}  // namespace
}  // namespace facet::test
