#include "client/cli/bench_load.h"

#include <deque>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace facet::cli {
namespace {

// `phase`, from 0 to 1, staggers the robots over one period.
Tally RunRobot(const client::Client& client, const std::vector<client::Request>& requests, const LoadPlan& plan,
               absl::Time start, double phase) {
  const auto stream = client.OpenStream({.newest_wins = plan.newest_wins});
  const absl::Time end = start + absl::Seconds(plan.seconds);
  Tally tally;
  std::deque<absl::Duration> lateness;
  const auto receive = [&](absl::Duration timeout) {
    std::optional<client::Reply> reply = stream->Receive(timeout);
    if (!reply) return false;
    if (reply->status.ok() && !plan.labels.empty() && reply->labels != plan.labels[(reply->id - 1) % requests.size()]) {
      reply->status = absl::DataLossError(absl::StrCat("the labels of frame ", reply->id, " are not the reference's"));
    }
    tally.Count(*reply, lateness.front());
    lateness.pop_front();
    return true;
  };
  while (tally.sent < plan.frames) {
    const absl::Time due = plan.rate > 0 ? start + absl::Seconds((tally.sent + phase) / plan.rate) : absl::Now();
    if (std::max(due, absl::Now()) >= end) break;
    while (receive(due - absl::Now())) continue;
    stream->Send(requests[tally.sent++ % requests.size()]);
    // Time spent held back counts, or a slow server would hide its own delay.
    lateness.push_back(plan.rate > 0 ? std::max(absl::Now() - due, absl::ZeroDuration()) : absl::ZeroDuration());
    if (plan.rate == 0) receive(absl::InfiniteDuration());
  }
  stream->Close();
  while (receive(absl::InfiniteDuration())) continue;
  return tally;
}

void Append(const std::map<std::string, std::vector<double>>& from, std::map<std::string, std::vector<double>>& to) {
  for (const auto& [name, values] : from) to[name].insert(to[name].end(), values.begin(), values.end());
}

}  // namespace

void Tally::Count(const client::Reply& reply, absl::Duration late) {
  if (reply.drop != v1::Drop::UNSPECIFIED) {
    ++dropped;
    return;
  }
  if (!reply.status.ok()) {
    if (failed++ == 0) first_error = std::string(reply.status.message());
    return;
  }
  ++results;
  double pipeline = 0;
  for (const auto& [stage, time] : reply.result.timings_ms()) {
    stage_milliseconds[stage].push_back(time);
    if (stage == "total") pipeline = time;
  }
  milliseconds["latency"].push_back(absl::ToDoubleMilliseconds(reply.latency + late));
  milliseconds["queue"].push_back(absl::ToDoubleMilliseconds(reply.queue_wait));
  milliseconds["pipeline"].push_back(pipeline);
  milliseconds["transport"].push_back(absl::ToDoubleMilliseconds(reply.latency - reply.queue_wait) - pipeline);
}

void Tally::Add(const Tally& other) {
  sent += other.sent;
  results += other.results;
  dropped += other.dropped;
  failed += other.failed;
  if (first_error.empty()) first_error = other.first_error;
  Append(other.milliseconds, milliseconds);
  Append(other.stage_milliseconds, stage_milliseconds);
}

std::vector<Tally> RunLoad(const std::vector<client::Client>& robots, const std::vector<client::Request>& requests,
                           const LoadPlan& plan) {
  std::vector<Tally> tallies(robots.size());
  std::vector<std::jthread> threads;
  threads.reserve(robots.size());
  const absl::Time start = absl::Now();
  for (std::size_t i = 0; i < robots.size(); ++i) {
    const double phase = static_cast<double>(i) / robots.size();
    threads.emplace_back([&, i, phase] { tallies[i] = RunRobot(robots[i], requests, plan, start, phase); });
  }
  threads.clear();
  return tallies;
}

}  // namespace facet::cli
