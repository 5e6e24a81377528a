#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/result.h"
#include "facet/v1/service.pb.h"
#include "proto/wire.h"

namespace facet::server {

// What Prometheus scrapes. No label comes from a client. Safe to use from any thread.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void CountFrame(const char* outcome);
  void CountRefusedCall(const char* reason);
  void RecordWork(double queue_seconds, double busy_seconds);
  void RecordResult(const Result& result);

  // Serves /metrics until StopServing, and returns the port. `status` is called at each scrape, for the gauges.
  absl::StatusOr<int> Serve(const wire::Address& address, std::function<v1::ServerStatus()> status);
  void StopServing();

 private:
  struct Families;
  std::shared_ptr<Families> families_;
};

}  // namespace facet::server
