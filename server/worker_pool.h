#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "server/devices.h"
#include "server/job.h"
#include "server/metrics.h"

namespace facet::server {

// A thread and a segmenter for each worker, fed from one fair queue. The queue is bounded by the buffer budget.
// A running frame cannot be set aside, so large frames get at most half of a device's workers.
class WorkerPool {
 public:
  // `on_change` is called when ready() or Health() may have changed.
  WorkerPool(const Devices& devices, const Settings& settings, Metrics& metrics, std::function<void()> on_change);
  // Waits for the running frames.
  ~WorkerPool();

  // A worker calls the job's on_done, unless it is withdrawn or the device is lost.
  void Submit(std::shared_ptr<Job> job);
  // False if a worker has it already.
  bool Withdraw(const Job& job);

  // Whether every worker has passed its self-test.
  bool ready() const;
  // Not OK once a worker has failed to start, lost its device or hung.
  absl::Status Health() const;
  std::size_t queued() const;
  std::size_t busy() const;

 private:
  struct Worker {
    Device* device = nullptr;
    bool ready = false;
    std::shared_ptr<Job> job;
    std::atomic<Time> heartbeat = Clock::now();
    std::condition_variable wake;
    std::thread thread;
  };

  void Work(Worker& worker);
  absl::StatusOr<std::unique_ptr<Segmenter>> WarmUp(Worker& worker) const;
  Answer Run(Worker& worker, Segmenter& segmenter, Job& job);
  void Fail(const absl::Status& fault);
  void Dispatch();
  bool MayRun(const Job& job, const Device& device) const;

  const Devices& devices_;
  const Settings& settings_;
  Metrics& metrics_;
  const std::function<void()> on_change_;

  mutable std::mutex mutex_;
  FairQueue<Job> queue_;
  std::deque<Worker> workers_;
  absl::Status fault_;
  bool stopping_ = false;
};

}  // namespace facet::server
