#include "server/worker_pool.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "server/self_test.h"

namespace facet::server {
namespace {

constexpr double kPointsPerWatchdogPeriod = 5e6;
constexpr std::chrono::seconds kIdleBeforeTrim{2};

}  // namespace

WorkerPool::WorkerPool(const Devices& devices, const Settings& settings, Metrics& metrics,
                       std::function<void()> on_change)
    : devices_(devices), settings_(settings), metrics_(metrics), on_change_(std::move(on_change)) {
  // Dispatch takes the first that is idle, which in this order spreads the load over the devices.
  for (int i = 0; i < devices.workers_each; ++i) {
    for (const auto& device : devices.all) workers_.emplace_back().device = device.get();
  }
  for (Worker& worker : workers_) worker.thread = std::thread([this, &worker] { Work(worker); });
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  for (Worker& worker : workers_) {
    worker.wake.notify_one();
    worker.thread.join();
  }
}

void WorkerPool::Submit(std::shared_ptr<Job> job) {
  const std::lock_guard lock(mutex_);
  queue_.Push(std::move(job));
  Dispatch();
}

bool WorkerPool::Withdraw(const Job& job) {
  const std::lock_guard lock(mutex_);
  const bool withdrawn = queue_.Withdraw(job);
  Dispatch();  // It may have been a large frame that held up its stream.
  return withdrawn;
}

void WorkerPool::Dispatch() {
  for (Worker& worker : workers_) {
    if (!worker.ready || worker.job || queue_.size() == 0) continue;
    worker.job = queue_.Pop([&](const Job& job) { return MayRun(job, *worker.device); });
    if (!worker.job) continue;
    worker.heartbeat = Clock::now();
    worker.wake.notify_one();
  }
}

bool WorkerPool::MayRun(const Job& job, const Device& device) const {
  const std::uint64_t capacity = device.memory_budget() / kWorkingBytesPerPoint;
  // On a small memory budget, whatever exceeds a worker's part of it is large.
  const std::uint64_t largest_small = std::min(settings_.large_frame_points, capacity / devices_.workers_each);
  if (job.points() <= largest_small) return true;
  int large = 0;
  std::uint64_t points = job.points();
  for (const Worker& worker : workers_) {
    if (worker.device != &device || !worker.job || worker.job->points() <= largest_small) continue;
    ++large;
    points += worker.job->points();
  }
  return large == 0 || (large < devices_.workers_each / 2 && points <= capacity);
}

void WorkerPool::Work(Worker& worker) {
  const absl::StatusOr<std::unique_ptr<Segmenter>> segmenter = WarmUp(worker);
  if (!segmenter.ok()) return Fail(segmenter.status());
  std::unique_lock lock(mutex_);
  worker.ready = true;
  on_change_();
  for (;;) {
    Dispatch();
    const auto woken = [&] { return worker.job || stopping_; };
    if (!worker.wake.wait_for(lock, kIdleBeforeTrim, woken)) {
      lock.unlock();
      (*segmenter)->Trim();
      lock.lock();
      worker.wake.wait(lock, woken);
    }
    if (!worker.job) return;
    std::shared_ptr<Job> job = worker.job;
    lock.unlock();
    Answer answer = Run(worker, **segmenter, *job);
    // Unanswered, so that the client takes the frame to another replica.
    if (absl::IsInternal(answer.status())) return Fail(answer.status());

    // Free before the answer leaves, so that the client's next frame finds this worker, whose caches are warm.
    lock.lock();
    worker.job = nullptr;
    Dispatch();
    lock.unlock();
    job->on_done(*job, std::move(answer));
    job = nullptr;
    lock.lock();
  }
}

absl::StatusOr<std::unique_ptr<Segmenter>> WorkerPool::WarmUp(Worker& worker) const {
  absl::StatusOr<std::unique_ptr<Segmenter>> segmenter = worker.device->NewSegmenter();
  // A private server's one client is already waiting, and OpenDevices has tested each GPU.
  if (!segmenter.ok() || settings_.is_private) return segmenter;
  const absl::Status status = SelfTest(**segmenter, devices_.capacity() / devices_.workers_each / 2);
  if (!status.ok()) return status;
  return segmenter;
}

Answer WorkerPool::Run(Worker& worker, Segmenter& segmenter, Job& job) {
  const Time start = Clock::now();
  job.started = start;
  const Checkpoint checkpoint = [&] {
    worker.heartbeat = Clock::now();
    return job.StillWanted();
  };
  const auto segment = [&] {
    if (const absl::Status status = checkpoint(); !status.ok()) return Answer(status);
    const Task& task = job.Seal();
    absl::StatusOr<Result> result = segmenter.Segment(task.frame, task.options, task.outputs, checkpoint);
    if (!result.ok()) return Answer(result.status());
    if (const absl::Status status = checkpoint(); !status.ok()) return Answer(status);
    metrics_.RecordResult(*result);
    return Answer(*std::move(result), worker.device->backend(), job.compact());
  };
  Answer answer = [&] {
    try {
      return segment();
    } catch (const std::bad_alloc&) {
      return Answer(absl::ResourceExhaustedError("the server ran out of memory"));
    } catch (const std::exception& error) {
      return Answer(absl::UnknownError(absl::StrCat("the frame could not be segmented: ", error.what())));
    }
  }();
  metrics_.RecordWork(Seconds(start - job.queued.value_or(start)), SecondsSince(start));
  return answer;
}

void WorkerPool::Fail(const absl::Status& fault) {
  const std::lock_guard lock(mutex_);
  fault_.Update(fault);
  on_change_();
}

bool WorkerPool::ready() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::all_of(workers_, &Worker::ready);
}

absl::Status WorkerPool::Health() const {
  const std::lock_guard lock(mutex_);
  if (!fault_.ok()) return fault_;
  for (const Worker& worker : workers_) {
    if (worker.ready && !worker.job) continue;
    const double periods = worker.job ? std::max(1.0, worker.job->points() / kPointsPerWatchdogPeriod) : 1;
    if (const double limit = settings_.watchdog * periods; SecondsSince(worker.heartbeat) > limit) {
      return absl::InternalError(
          absl::StrCat("a worker on ", worker.device->name(), " has hung for ", limit, " s (watchdog)"));
    }
  }
  return absl::OkStatus();
}

std::size_t WorkerPool::queued() const {
  const std::lock_guard lock(mutex_);
  return queue_.size();
}

std::size_t WorkerPool::busy() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::count_if(workers_, [](const Worker& worker) { return worker.job != nullptr; });
}

}  // namespace facet::server
