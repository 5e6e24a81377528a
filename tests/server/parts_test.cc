#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "client/lib/request.h"
#include "proto/wire.h"
#include "server/buffer_budget.h"
#include "server/fair_queue.h"

namespace facet {
namespace {

using server::BufferBudget;
using server::Share;

struct Item {
  Share share;
  std::uint64_t points = 100'000;
  std::uint64_t cost() const { return points; }
};

class FairQueueTest : public testing::Test {
 protected:
  void Push(Share share, std::uint64_t points = 100'000) {
    queue_.Push(std::make_shared<Item>(Item{std::move(share), points}));
  }
  std::shared_ptr<Item> Pop() {
    return queue_.Pop([](const Item&) { return true; });
  }
  // Each sender sends again as soon as a worker takes its frame. Returns the points served, by one level of the share.
  std::map<std::string, double> Serve(int frames, int level) {
    std::map<std::string, double> served;
    for (int i = 0; i < frames; ++i) {
      const auto item = Pop();
      served[item->share[level]] += item->points;
      queue_.Push(item);
    }
    return served;
  }

  server::FairQueue<Item> queue_;
};

TEST_F(FairQueueTest, MoreStreamsAndNamesGainNothing) {
  for (int i = 0; i < 30; ++i) Push({"greedy", std::to_string(i % 5), std::to_string(i)});
  Push({"modest", "a", "1"});
  auto served = Serve(1'000, 0);
  EXPECT_NEAR(served["greedy"] / served["modest"], 1, 0.01);
}

TEST_F(FairQueueTest, SharesAreOfPointsWhateverTheFrameSize) {
  std::mt19937 random(1);
  for (int i = 0; i < 10; ++i) Push({"host", std::to_string(i), "1"}, 2'000 + random() % 1'000'000);
  const auto served = Serve(20'000, 1);
  for (const auto& [name, points] : served) EXPECT_NEAR(points / served.begin()->second, 1, 0.05) << name;
}

TEST_F(FairQueueTest, ALightClientGoesNext) {
  for (int i = 0; i < 50; ++i) Push({"host", std::to_string(i), "1"});
  for (int turn = 0; turn < 20; ++turn) {
    Serve(173, 1);
    Push({"robot", "a", "1"});
    EXPECT_EQ(Pop()->share[0], "robot");
  }
}

TEST_F(FairQueueTest, AnEndlessLineOfNewcomersStarvesNobody) {
  for (int i = 0; i < 4; ++i) Push({"host", "new" + std::to_string(i), "1"});
  Push({"host", "steady", "1"});
  int steady = 0;
  for (int i = 4; i < 1'000; ++i) {
    const bool is_steady = Pop()->share[1] == "steady";
    steady += is_steady;
    Push({"host", is_steady ? "steady" : "new" + std::to_string(i), "1"});
  }
  EXPECT_GT(steady, 100);
}

TEST_F(FairQueueTest, AStreamKeepsItsOrderPastFramesThatMayNotRun) {
  Push({"a", "a", "1"}, 9'000'000);
  Push({"a", "a", "1"}, 1);
  Push({"b", "b", "1"}, 2);
  const auto small = [](const Item& item) { return item.points < 100; };
  EXPECT_EQ(queue_.Pop(small)->points, 2);
  EXPECT_EQ(queue_.Pop(small), nullptr);
  EXPECT_FALSE(queue_.Withdraw(Item{{"a", "a", "1"}}));
  EXPECT_EQ(queue_.size(), 2);
}

TEST(BufferBudget, AFloodLeavesRoomForAnotherClient) {
  int wakes = 0;
  BufferBudget budget(800, [&] { ++wakes; });
  auto map = budget.Request("flood", 700);
  const auto more = budget.Request("flood", 600), robot = budget.Request("robot", 40);
  const auto other_map = budget.Request("mapper", 600);
  EXPECT_TRUE(map->granted() && robot->granted());
  EXPECT_FALSE(more->granted() || other_map->granted());
  map.reset();
  EXPECT_NE(more->granted(), other_map->granted());
  EXPECT_EQ(wakes, 1);
}

TEST(BufferBudget, NeverExceedsItsLimitAndGrantsEveryClaimInTheEnd) {
  std::mt19937 random(2);
  BufferBudget budget(8'000, [] {});
  std::vector<std::pair<std::unique_ptr<BufferBudget::Claim>, std::uint64_t>> claims;
  for (int step = 0; step < 5'000 || !claims.empty(); ++step) {
    if (step < 5'000 && claims.size() < 20 && random() % 2 == 0) {
      const std::uint64_t bytes = 1 + random() % (random() % 4 == 0 ? budget.largest_claim() : 400);
      claims.emplace_back(budget.Request(std::to_string(random() % 6), bytes), bytes);
    } else if (!claims.empty()) {
      const auto granted = std::ranges::find_if(claims, [](const auto& claim) { return claim.first->granted(); });
      ASSERT_NE(granted, claims.end());
      claims.erase(granted);
    }
    std::uint64_t held = 0;
    for (const auto& [claim, bytes] : claims) held += claim->granted() ? bytes : 0;
    ASSERT_EQ(budget.in_use(), held);
    ASSERT_LE(held, 8'000);
  }
}

TEST(Address, OnlyLoopbackAndSocketsAreLocal) {
  for (const char* text : {"127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "LocalHost:1", "unix:/run/a", "unix:///run/a"}) {
    EXPECT_TRUE(wire::ParseAddress(text).value().IsLocal()) << text;
  }
  for (const char* text : {"0.0.0.0:1", "[::]:1", "128.0.0.1:1", "127.0.0.1.invalid:1", "localhost.invalid:1"}) {
    EXPECT_FALSE(wire::ParseAddress(text).value().IsLocal()) << text;
  }
  for (const char* text : {"", "host", ":1", "host:", "host:65536", "::1:1", "http://host:1", "unix:"}) {
    EXPECT_FALSE(wire::ParseAddress(text).ok()) << text;
  }
}

std::vector<std::array<double, 3>> SurveyPoints() {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> across(-100, 100);
  std::vector<std::array<double, 3>> points = {{0, 0, 0}, {NAN, 1, 1}, {1, INFINITY, 1}};
  while (points.size() < 5'000) points.push_back({5e5 + across(random), 5e6 + across(random), across(random) / 10});
  return points;
}

TEST(Packing, QuantisedPointsStayWithinTheStatedError) {
  const auto points = SurveyPoints();
  const client::Request request = client::Quantise(points, 0.002).value();
  ASSERT_EQ(request.points.size(), 6 * points.size());
  const double error = client::QuantisationError(request);
  EXPECT_NEAR(error, 200.0 / 131'068, 1e-5);
  const auto* counts = reinterpret_cast<const std::int16_t*>(request.points.data());
  EXPECT_THAT(std::vector(counts, counts + 9), testing::Each(INT16_MIN));
  for (std::size_t i = 9; i < 3 * points.size(); ++i) {
    const double decoded = counts[i] * request.header.layout().step() + request.header.origin(i % 3);
    ASSERT_NEAR(decoded, points[i / 3][i % 3], error + 1e-9);
  }
  EXPECT_THAT(std::string(client::Quantise(points, 0.001).status().message()), testing::HasSubstr("0.001 allowed"));
}

TEST(Packing, RecentringKeepsMillimetresDespiteAStray) {
  auto points = SurveyPoints();
  points.push_back({1e12, 1e12, 1e12});
  const client::Request request = client::Recentre(points);
  const auto* floats = reinterpret_cast<const float*>(request.points.data());
  for (std::size_t i = 0; i < 9; ++i) EXPECT_TRUE(std::isnan(floats[i]));
  for (std::size_t i = 9; i < 3 * (points.size() - 1); ++i) {
    ASSERT_NEAR(floats[i] + request.header.origin(i % 3), points[i / 3][i % 3], 1e-5);
  }
}

}  // namespace
}  // namespace facet
