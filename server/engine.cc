#include "server/engine.h"

#include "absl/strings/str_cat.h"
#include "server/session.h"

namespace facet::server {
namespace {

// Pinning takes time, for which a private server's one client would wait.
std::uint64_t StagingReserve(const Settings& settings) {
  return std::min<std::uint64_t>(settings.is_private ? 16 << 20 : 256 << 20, settings.max_buffered_bytes);
}

absl::Status Stopping() { return absl::UnavailableError("the server is stopping"); }

}  // namespace

Engine::Engine(const Settings& given_settings, Devices given_devices, const std::function<void()>& wake)
    : settings(given_settings),
      devices(std::move(given_devices)),
      max_points(std::min(settings.max_points, devices.capacity())),
      blocks(devices.all.front()->staging(), StagingReserve(settings)),
      budget(settings.max_buffered_bytes, wake),
      pool(devices, settings, metrics, wake) {}

absl::Status Engine::Join(const std::shared_ptr<Session>& session) {
  const std::lock_guard lock(mutex_);
  if (!serving_) {
    metrics.CountRefusedCall("stopping");
    return Stopping();
  }
  const auto refuse = [&](const char* who, std::uint32_t limit, const char* flag) {
    metrics.CountRefusedCall("streams");
    return absl::ResourceExhaustedError(absl::StrCat(who, " is at its limit of ", limit, " open streams (", flag, ")"));
  };
  if (sessions_.size() >= settings.max_streams) return refuse("the server", settings.max_streams, "max-streams");
  std::uint32_t& count = sessions_of_client_[session->client()];
  if (count >= settings.max_client_streams) return refuse("this client", count, "max-client-streams");
  ++count;
  sessions_[session.get()] = session;
  return absl::OkStatus();
}

void Engine::Leave(const Session& session) {
  const std::lock_guard lock(mutex_);
  if (sessions_.erase(&session) > 0 && --sessions_of_client_[session.client()] == 0) {
    sessions_of_client_.erase(session.client());
  }
}

std::vector<std::shared_ptr<Session>> Engine::Snapshot(bool stop_serving) {
  const std::lock_guard lock(mutex_);
  if (stop_serving) serving_ = false;
  std::vector<std::shared_ptr<Session>> sessions;
  sessions.reserve(sessions_.size());
  for (const auto& [address, session] : sessions_) sessions.push_back(session);
  return sessions;
}

void Engine::Tick() {
  for (const auto& session : Snapshot(false)) session->Tick();
}

void Engine::Drain() {
  for (const auto& session : Snapshot(true)) session->Drain(Stopping());
}

void Engine::Abort(const absl::Status& status) {
  for (const auto& session : Snapshot(true)) session->Abort(status);
}

std::size_t Engine::sessions() const {
  const std::lock_guard lock(mutex_);
  return sessions_.size();
}

v1::ServerStatus Engine::Status() const {
  v1::ServerStatus status;
  status.set_version(FACET_VERSION);
  status.set_backend(devices.all.front()->backend());
  status.set_backend_reason(devices.reason);
  for (const auto& device : devices.all) {
    v1::ServerStatus::Device& entry = *status.add_devices();
    entry.set_name(device->name());
    entry.set_workers(devices.workers_each);
    entry.set_memory_budget_bytes(device->memory_budget());
    entry.set_memory_in_use_bytes(device->memory_in_use());
  }
  v1::ServerStatus::Limits& limits = *status.mutable_limits();
  limits.set_max_points(max_points);
  limits.set_max_streams(settings.max_streams);
  limits.set_max_client_streams(settings.max_client_streams);
  limits.set_max_buffered_bytes(settings.max_buffered_bytes);
  limits.set_max_stream_frames(settings.max_stream_frames);
  limits.set_upload_timeout_s(settings.upload_timeout);
  limits.set_unread_timeout_s(settings.unread_timeout);
  status.set_uptime_s(SecondsSince(started_));
  status.set_queued_frames(pool.queued());
  status.set_busy_workers(pool.busy());
  status.set_buffered_bytes(budget.in_use());
  const std::lock_guard lock(mutex_);
  status.set_serving(serving_);
  status.set_streams(sessions_.size());
  return status;
}

}  // namespace facet::server
