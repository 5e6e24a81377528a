#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client/lib/client.h"

namespace facet::cli {

struct LoadPlan {
  double rate = 0;           // Frames a second from each robot; 0 sends each when the last is answered.
  double seconds = 0;        // It ends at whichever of these two
  std::uint64_t frames = 0;  // comes first. Frames are for each robot.
  bool newest_wins = false;
  std::vector<std::vector<std::int32_t>> labels;  // If not empty, each request's. A result with others fails.
};

// What one robot saw, or all of them.
struct Tally {
  std::uint64_t sent = 0, results = 0, dropped = 0, failed = 0;
  std::string first_error;
  std::map<std::string, std::vector<double>> milliseconds;  // Of each result, by what was timed.
  std::map<std::string, std::vector<double>> stage_milliseconds;

  // `late` is how long after its due time the frame could be sent.
  void Count(const client::Reply& reply, absl::Duration late);
  void Add(const Tally& other);
};

// Runs a robot on each client at once, each sending the requests in turn.
std::vector<Tally> RunLoad(const std::vector<client::Client>& robots, const std::vector<client::Request>& requests,
                           const LoadPlan& plan);

}  // namespace facet::cli
