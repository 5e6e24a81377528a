#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include "absl/strings/str_cat.h"

namespace facet::server {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;

Histogram::BucketBoundaries SecondsBuckets() {
  return {1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30};
}

}  // namespace

struct Metrics::Families : prometheus::Collectable {
  Family<Counter>& Count(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Family<Histogram>& Time(const char* name, const char* help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }
  void Set(const char* name, const char* help, double value, const prometheus::Labels& labels = {}) const {
    prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels).Set(value);
  }

  std::vector<prometheus::MetricFamily> Collect() const override {
    const v1::ServerStatus now = status();
    Set("facet_info", "The version and back end", 1, {{"version", now.version()}, {"backend", now.backend()}});
    Set("facet_serving", "0 while the server is stopping", now.serving());
    Set("facet_streams", "Open streams and unary calls", now.streams());
    Set("facet_queue_frames", "Frames waiting for a worker", now.queued_frames());
    Set("facet_busy_workers", "Workers with a frame", now.busy_workers());
    Set("facet_buffered_bytes", "Memory claimed for frames and unread answers", now.buffered_bytes());
    for (int i = 0; i < now.devices_size(); ++i) {
      const v1::ServerStatus::Device& device = now.devices(i);
      const prometheus::Labels labels = {{"device", absl::StrCat(now.backend(), i)}};
      Set("facet_workers", "Workers on a device", device.workers(), labels);
      Set("facet_device_memory_bytes", "Working memory that its workers hold", device.memory_in_use_bytes(), labels);
      Set("facet_device_memory_budget_bytes", "The most they may hold", device.memory_budget_bytes(), labels);
    }
    return registry.Collect();
  }

  mutable prometheus::Registry registry;
  Family<Counter>& frames = Count("facet_frames_total", "Frames by outcome");
  Family<Counter>& refused_calls = Count("facet_refused_calls_total", "Calls refused before any frame, by reason");
  Counter& points = Count("facet_points_total", "Points segmented").Add({});
  Counter& busy = Count("facet_worker_busy_seconds_total", "Time that workers spent on frames").Add({});
  Histogram& queue_wait = Time("facet_queue_wait_seconds", "Time waiting for a worker").Add({}, SecondsBuckets());
  Family<Histogram>& stages = Time("facet_stage_seconds", "Time in each stage of the pipeline, and in total");

  std::function<v1::ServerStatus()> status;
  std::unique_ptr<prometheus::Exposer> exposer;
};

Metrics::Metrics() : families_(std::make_shared<Families>()) {
  // A series that starts at 0 shows its first increase.
  for (const char* outcome : {"ok", "superseded", "expired", "cancelled", "invalid", "refused", "stalled", "failed"}) {
    families_->frames.Add({{"outcome", outcome}});
  }
  for (const char* reason : {"token", "streams", "stopping"}) families_->refused_calls.Add({{"reason", reason}});
}

Metrics::~Metrics() { StopServing(); }

void Metrics::CountFrame(const char* outcome) { families_->frames.Add({{"outcome", outcome}}).Increment(); }
void Metrics::CountRefusedCall(const char* reason) { families_->refused_calls.Add({{"reason", reason}}).Increment(); }

void Metrics::RecordWork(double queue_seconds, double busy_seconds) {
  families_->queue_wait.Observe(queue_seconds);
  families_->busy.Increment(busy_seconds);
}

void Metrics::RecordResult(const Result& result) {
  families_->points.Increment(result.points.total);
  for (const StageTime& time : result.timings) {
    families_->stages.Add({{"stage", time.stage}}, SecondsBuckets()).Observe(time.milliseconds / 1e3);
  }
}

absl::StatusOr<int> Metrics::Serve(const wire::Address& address, std::function<v1::ServerStatus()> status) {
  families_->status = std::move(status);
  try {
    families_->exposer = std::make_unique<prometheus::Exposer>(address.ToString());
  } catch (const std::exception& error) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot serve metrics on ", address.ToString(), ": ", error.what()));
  }
  families_->exposer->RegisterCollectable(families_);
  return families_->exposer->GetListeningPorts().at(0);
}

void Metrics::StopServing() { families_->exposer.reset(); }

}  // namespace facet::server
