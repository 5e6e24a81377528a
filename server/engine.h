#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/buffer_budget.h"
#include "server/metrics.h"
#include "server/staging.h"
#include "server/worker_pool.h"

namespace facet::server {

class Session;

// All that the sessions share, and the list of them. It knows nothing of sockets.
class Engine {
 public:
  // `wake` asks for Tick, or a look at the workers, soon. It may be called on any thread and under any lock.
  Engine(const Settings& settings, Devices devices, const std::function<void()>& wake);

  // Lists a session until Leave, or says why it is refused.
  absl::Status Join(const std::shared_ptr<Session>& session);
  void Leave(const Session& session);

  // Lets each session act on its timeouts and on memory that it was waiting for.
  void Tick();
  // Refuses new sessions. The open ones answer the frames that they have accepted, and end.
  void Drain();
  // Refuses new sessions, and ends the open ones now.
  void Abort(const absl::Status& status);

  std::size_t sessions() const;
  v1::ServerStatus Status() const;

  const Settings settings;
  const Devices devices;
  const std::uint64_t max_points;
  Metrics metrics;
  BlockPool blocks;
  BufferBudget budget;

 private:
  std::vector<std::shared_ptr<Session>> Snapshot(bool stop_serving);

  const Time started_ = Clock::now();
  mutable std::mutex mutex_;
  std::map<const Session*, std::shared_ptr<Session>> sessions_;
  std::map<std::string, std::uint32_t> sessions_of_client_;
  bool serving_ = true;

 public:
  WorkerPool pool;  // Last, as its threads use all the rest.
};

}  // namespace facet::server
