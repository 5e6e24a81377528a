// The client library against real server processes.
#include "client/lib/client.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>

#include "absl/time/clock.h"
#include "core/segmenter.h"
#include "sim/scan.h"
#include "sim/worlds.h"
#include "tests/server/fault_seeds.h"

namespace facet::client {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr absl::Duration kPatience = absl::Seconds(60);

template <class Condition>
bool Eventually(const Condition& condition) {
  for (const absl::Time end = absl::Now() + kPatience; absl::Now() < end; absl::SleepFor(absl::Milliseconds(5))) {
    if (condition()) return true;
  }
  return false;
}

// A fault server on a Unix socket in the working folder.
class Replica {
 public:
  explicit Replica(const std::string& name, std::string flag = "--workers=1")
      : address("unix:" + (fs::current_path() / name).string()), flag_(std::move(flag)) {
    Start();
  }
  ~Replica() { Stop(SIGKILL); }

  void Start() {
    const char* arguments[] = {FAULT_SERVER,          "--listen",    address.c_str(), "--log-level=error",
                               "--memory-budget=64M", flag_.c_str(), nullptr};
    ASSERT_EQ(posix_spawn(&process_, FAULT_SERVER, nullptr, nullptr, const_cast<char**>(arguments), environ), 0);
    ASSERT_TRUE(Client::Connect({.address = address, .wait = kPatience}).ok());
  }
  // Returns the wait status.
  int Stop(int signal) {
    int status = 0;
    if (process_ != 0 && kill(process_, signal) == 0) waitpid(std::exchange(process_, 0), &status, 0);
    return status;
  }
  v1::ServerStatus Status() const { return Client::Connect({.address = address}).value().Status().value(); }
  bool Alive() const { return Client::Connect({.address = address}).ok(); }

  const std::string address;

 private:
  std::string flag_;
  pid_t process_ = 0;
};

class ClientTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    fs::current_path(folder_);
  }
  void TearDown() override {
    fs::current_path("/");
    fs::remove_all(folder_);
  }

  Request Frame(std::uint32_t seed = 0) const {
    Request request = View(scan_.points);
    request.header.mutable_options()->set_seed(seed);
    return request;
  }
  std::vector<std::int32_t> TrueLabels() const {
    return OpenCpu()->NewSegmenter().value()->Segment(FrameOf(scan_.points)).value().labels;
  }
  static Client ConnectTo(const std::string& address) { return Client::Connect({.address = address}).value(); }
  static Reply Next(Stream& stream) { return stream.Receive(kPatience).value(); }
  static void OpenGate() { std::ofstream("gate-open").flush(); }

  std::string folder_ = "/tmp/facet-test-XXXXXX";
  sim::Scan scan_ = sim::Capture(sim::FurnishedRoom(1), sim::SpinningLidar(48, 512), 1);  // Two chunks.
};

TEST_F(ClientTest, APrivateServerGivesTheCoresOwnLabelsAndLeavesNothingBehind) {
  setenv("TMPDIR", folder_.c_str(), 1);
  {
    const Client client = Client::Connect({.private_server_flags = {"--backend=cpu"}}).value();
    Request request = Frame();
    const Reply reply = client.Segment(request).value();
    EXPECT_EQ(reply.labels, TrueLabels());
    request.header.set_compact_answer(true);
    EXPECT_EQ(client.Segment(request).value().labels, reply.labels);
    request.given_labels = reply.labels;
    EXPECT_EQ(client.Segment(request).value().result.regions_size(), reply.result.regions_size());
    EXPECT_TRUE(client.Segment(View(FloatPoints())).value().labels.empty());

    for (const auto& entry : fs::recursive_directory_iterator(folder_)) {
      EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry.path();
    }
    EXPECT_FALSE(fs::is_empty(folder_));
  }
  EXPECT_TRUE(fs::is_empty(folder_));
  EXPECT_THAT(Client::Connect({.private_server_flags = {"--tls-cert=x"}}).status().ToString(), HasSubstr("--tls-key"));
  unsetenv("TMPDIR");
}

TEST_F(ClientTest, AnAnswerOfManyMessagesArrivesWhole) {
  const Replica replica("a");
  std::vector<std::array<float, 3>> points(100'000);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {std::bit_cast<float>(int(i % 999)), float(i), 1};
  Request request = View(points);
  request.header.mutable_options()->set_seed(test::kEcho);
  request.header.set_compact_answer(true);
  request.header.mutable_outputs()->set_normals(true);
  request.header.mutable_outputs()->set_words(true);
  request.header.mutable_outputs()->set_components(true);
  const Reply reply = ConnectTo(replica.address).Segment(request).value();
  EXPECT_EQ(reply.normals, points);
  EXPECT_THAT(reply.words, testing::Each(7));
  ASSERT_EQ(reply.result.components_size(), points.size());
  for (std::size_t i = 0; i < points.size(); ++i) ASSERT_EQ(reply.labels[i], i % 999);
}

TEST_F(ClientTest, BadFramesGetTheirOwnErrorsInOrder) {
  const Replica replica("a");
  const auto stream = ConnectTo(replica.address).OpenStream();
  Request bad_option = Frame(), short_data = Frame();
  bad_option.header.mutable_options()->set_words(0);
  short_data.points.remove_suffix(1);
  for (const Request& request : {Frame(), bad_option, short_data, Frame(test::kOutOfMemory), Frame()}) {
    stream->Send(request);
  }
  stream->Close();
  for (const char* expected : {"OK", "words is 0", "bytes for", "out of memory", "OK"}) {
    EXPECT_THAT(Next(*stream).status.ToString(), HasSubstr(expected));
  }
  EXPECT_FALSE(stream->Receive());
}

TEST_F(ClientTest, EveryFrameIsAnsweredOnceThroughAKillAndARollingRestart) {
  Replica a("a"), b("b");
  const Client client = ConnectTo(a.address + "," + b.address);
  const std::vector<std::int32_t> truth = TrueLabels();
  std::atomic<bool> done = false;
  std::atomic<int> answered[2] = {};
  const auto robot = [&](int index) {
    const auto stream = client.OpenStream();
    std::uint64_t sent = stream->Send(Frame()), received = 0;
    while (received < sent) {
      if (!done && sent < 100'000) sent = stream->Send(Frame());
      const Reply reply = Next(*stream);
      ASSERT_EQ(reply.id, ++received);
      ASSERT_TRUE(reply.status.ok()) << reply.status;
      ASSERT_EQ(reply.labels, truth);
      ++answered[index];
    }
  };
  const std::jthread robots[] = {std::jthread(robot, 0), std::jthread(robot, 1)};
  const auto await_progress = [&] {
    const int marks[] = {answered[0] + 3, answered[1] + 3};
    EXPECT_TRUE(Eventually([&] { return HasFailure() || (answered[0] >= marks[0] && answered[1] >= marks[1]); }));
  };
  for (const int signal : {SIGKILL, SIGTERM}) {
    for (Replica* replica : {&a, &b}) {
      await_progress();
      EXPECT_EQ(replica->Stop(signal), signal == SIGKILL ? SIGKILL : 0);
      await_progress();
      replica->Start();
    }
  }
  done = true;
}

TEST_F(ClientTest, APoisonFrameTakesThreeReplicasAndNoOtherFrame) {
  const Replica replicas[] = {Replica("a"), Replica("b"), Replica("c"), Replica("d")};
  std::string addresses;
  for (const Replica& replica : replicas) addresses += (addresses.empty() ? "" : ",") + replica.address;
  const auto stream = ConnectTo(addresses).OpenStream();
  for (const std::uint32_t seed : {test::kEcho, test::kCrash, test::kEcho, test::kEcho}) stream->Send(Frame(seed));
  for (const char* expected : {"OK", "no answer in 3 tries", "OK", "OK"}) {
    EXPECT_THAT(Next(*stream).status.ToString(), HasSubstr(expected));
  }
  EXPECT_EQ(std::ranges::count_if(replicas, &Replica::Alive), 1);
}

TEST_F(ClientTest, OnlyTheNewestFrameIsSentAgain) {
  Replica replica("a");
  const auto stream = ConnectTo(replica.address).OpenStream({.newest_wins = true});
  stream->Send(Frame(test::kGate));
  ASSERT_TRUE(Eventually([&] { return replica.Status().busy_workers() == 1; }));
  for (int i = 0; i < 5; ++i) stream->Send(Frame(test::kGate));
  replica.Stop(SIGKILL);
  OpenGate();
  replica.Start();
  for (int i = 0; i < 5; ++i) EXPECT_EQ(Next(*stream).drop, v1::Drop::SUPERSEDED);
  EXPECT_TRUE(Next(*stream).status.ok());
}

TEST_F(ClientTest, WithNoServerFramesExpireOrFailAndTheStreamRecovers) {
  Replica replica("a");
  const auto stream =
      Client::Connect({.address = replica.address, .reconnect_timeout = absl::Seconds(1)})->OpenStream();
  replica.Stop(SIGKILL);
  Request hurried = Frame();
  hurried.header.set_deadline_ms(1);
  stream->Send(hurried);
  stream->Send(Frame());
  EXPECT_EQ(Next(*stream).drop, v1::Drop::EXPIRED);
  EXPECT_THAT(Next(*stream).status.ToString(), HasSubstr("no healthy server at unix:"));
  replica.Start();
  EXPECT_TRUE(Eventually([&] { return stream->Send(Frame()) > 0 && Next(*stream).status.ok(); }));
}

TEST_F(ClientTest, AnOldStreamMovesToAnotherReplica) {
  const Replica a("a", "--max-stream-age=0.3"), b("b", "--max-stream-age=0.3");
  const auto stream = ConnectTo(a.address + "," + b.address).OpenStream();
  std::set<std::string> processes;
  EXPECT_TRUE(Eventually([&] {
    stream->Send(Frame(test::kEcho));
    const Reply reply = Next(*stream);
    EXPECT_TRUE(reply.status.ok()) << reply.status;
    processes.insert(reply.result.notes().begin(), reply.result.notes().end());
    return processes.size() == 2;
  }));
}

TEST_F(ClientTest, TracksOutliveTheirServer) {
  Replica replica("a");
  const auto stream = ConnectTo(replica.address).OpenStream();
  Request request = Frame();
  request.header.mutable_options()->mutable_navigation()->mutable_tracking();
  const std::size_t all = scan_.points.size();
  stream->Send(request);
  const Reply first = Next(*stream);
  ASSERT_TRUE(first.status.ok()) << first.status;
  replica.Stop(SIGKILL);
  replica.Start();
  // Without the lower half of the rays the regions rank differently, so fresh tracks would be numbered differently.
  std::erase_if(scan_.points, [](const auto& point) { return point[2] < -1; });
  ASSERT_LT(scan_.points.size(), all);
  Request upper = Frame();
  *upper.header.mutable_options() = request.header.options();
  stream->Send(upper);
  const Reply second = Next(*stream);
  const auto ceiling = [](const Reply& reply) {
    const auto& regions = reply.result.regions();
    const auto found = std::ranges::find(regions, v1::Region::ceiling, &v1::Region::kind);
    return found == regions.end() ? v1::Region() : *found;
  };
  EXPECT_NE(ceiling(first).id(), ceiling(second).id());
  EXPECT_EQ(ceiling(first).track(), ceiling(second).track());
}

TEST_F(ClientTest, DestroyingAStreamStopsItsWork) {
  const Replica replica("a");
  auto stream = ConnectTo(replica.address).OpenStream();
  stream->Send(Frame(test::kGate));
  ASSERT_TRUE(Eventually([&] { return replica.Status().busy_workers() == 1; }));
  stream.reset();
  EXPECT_TRUE(Eventually([&] { return replica.Status().busy_workers() == 0; }));
}

}  // namespace
}  // namespace facet::client
