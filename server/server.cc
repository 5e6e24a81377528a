#include "server/server.h"

#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <thread>

#include "absl/strings/str_cat.h"
#include "server/events.h"
#include "server/listener.h"
#include "server/log.h"

namespace facet::server {
namespace {

// How long a failing server says NOT_SERVING before it exits, and how long aborted calls get to end.
constexpr double kLastWordsSeconds = 1;
// Giving a GPU's memory back blocks for good if it hung while idle, which no watchdog sees.
constexpr std::chrono::seconds kLongestTeardown{5};

using Event = Events::Event;

class Process {
 public:
  explicit Process(const Settings& settings) : settings_(settings), events_(settings.is_private) {}

  ExitCode Run(const std::function<absl::StatusOr<Devices>(const Settings&)>& open_devices) {
    const wire::Address address = FreeAddress(settings_.listen);
    socket_path_ = address.socket_path;
    const wire::Address probe = FreeAddress(settings_.probe), metrics = FreeAddress(settings_.metrics);
    const Access access = Must(Access::Load(settings_, address));

    Devices devices = Must(open_devices(settings_));
    for (const std::string& warning : devices.warnings) Warn(warning);
    Engine engine(settings_, std::move(devices), [this] { events_.Wake(); });
    while (!engine.pool.ready()) {
      if (const absl::Status health = engine.pool.Health(); !health.ok()) CannotStart(health);
      if (events_.Wait() != Event::kNone) Exit(kStopped);
    }

    Listener listener(access, engine);
    const auto status = [&] { return engine.Status(); };
    const int metrics_port = settings_.metrics.empty() ? 0 : Must(engine.metrics.Serve(metrics, status));
    const int port = Must(listener.Serve(address));
    const int probe_port = settings_.probe.empty() ? 0 : Must(listener.ServeProbes(probe));
    Announce(engine, port, probe_port, metrics_port);

    while (Step(engine, listener) != Event::kStop) continue;
    Drain(engine, listener);
    engine.metrics.StopServing();
    listener.Close();
    RemoveSocket();
    Log(Level::kInfo, "stopped");
    std::thread([] {
      std::this_thread::sleep_for(kLongestTeardown);
      std::_Exit(kStopped);
    }).detach();
    return kStopped;
  }

 private:
  wire::Address FreeAddress(const std::string& text) {
    if (text.empty() && &text != &settings_.listen) return {};
    wire::Address address = Must(wire::ParseAddress(text));
    if (const absl::Status status = CheckFree(address); !status.ok()) CannotStart(status);
    return address;
  }

  void Announce(const Engine& engine, std::uint64_t port, std::uint64_t probe_port, std::uint64_t metrics_port) const {
    const v1::ServerStatus status = engine.Status();
    for (const v1::ServerStatus::Device& device : status.devices()) {
      Log(Level::kInfo, "device",
          {{"name", device.name()}, {"workers", device.workers()}, {"memory_budget", device.memory_budget_bytes()}});
    }
    Log(Level::kInfo, "ready",
        {{"version", status.version()},
         {"listen", settings_.listen},
         {"port", port},
         {"probe_port", probe_port},
         {"metrics_port", metrics_port},
         {"backend", status.backend()},
         {"reason", status.backend_reason()},
         {"max_points", engine.max_points}});
    TellParent("ready");
  }

  Event Step(Engine& engine, Listener& listener) {
    const Event event = events_.Wait();
    if (event == Event::kParentGone) Exit(kStopped);
    if (const absl::Status health = engine.pool.Health(); !health.ok()) {
      Log(Level::kError, "fault", {{"message", std::string(health.message())}});
      listener.ReportNotServing();
      engine.Abort(absl::UnavailableError(absl::StrCat("the server failed: ", health.message())));
      std::this_thread::sleep_for(std::chrono::duration<double>(kLastWordsSeconds));
      Exit(kFault);
    }
    engine.Tick();
    return event;
  }

  // A second signal cuts it short.
  void Drain(Engine& engine, Listener& listener) {
    Log(Level::kInfo, "draining", {{"streams", engine.sessions()}});
    listener.ReportNotServing();
    engine.Drain();
    const auto finish_within = [&](double seconds) {
      for (const Time start = Clock::now(); engine.sessions() > 0 || engine.pool.busy() > 0;) {
        if (SecondsSince(start) > seconds || Step(engine, listener) == Event::kStop) return false;
      }
      return true;
    };
    if (finish_within(settings_.drain_timeout)) return;
    Log(Level::kError, "drain_cut_short", {{"streams", engine.sessions()}});
    engine.Abort(absl::UnavailableError("the server stopped before it could answer (drain-timeout)"));
    if (!finish_within(kLastWordsSeconds)) Exit(kStopped);
  }

  template <class T>
  T Must(absl::StatusOr<T> value) {
    if (!value.ok()) CannotStart(value.status());
    return *std::move(value);
  }

  [[noreturn]] void CannotStart(const absl::Status& status) {
    const std::string message(status.message());
    if (!settings_.is_private) Log(Level::kError, "cannot_start", {{"message", message}});
    TellParent(message);
    Exit(kCannotStart);
  }

  // A private server shares its parent's terminal, and so writes for a person.
  void Warn(const std::string& message) const {
    if (settings_.is_private) std::fprintf(stderr, "facet-server: %s\n", message.c_str());
    Log(Level::kWarning, "gpu_not_used", {{"message", message}});
  }

  void TellParent(const std::string& line) const {
    if (settings_.is_private) dprintf(STDOUT_FILENO, "%s\n", line.c_str());
  }

  // Without waiting for any thread.
  [[noreturn]] void Exit(ExitCode code) {
    RemoveSocket();
    std::_Exit(code);
  }

  void RemoveSocket() const {
    if (socket_path_.empty()) return;
    unlink(socket_path_.c_str());
    if (settings_.is_private) rmdir(socket_path_.parent_path().c_str());
  }

  const Settings& settings_;
  Events events_;
  std::filesystem::path socket_path_;
};

}  // namespace

ExitCode Serve(const Settings& settings, const std::function<absl::StatusOr<Devices>(const Settings&)>& open_devices) {
  StartLogging(settings.is_private ? Level::kError : settings.log_level);
  if (settings.is_private) umask(S_IRWXG | S_IRWXO);
  // Messages and label arrays come and go with every frame. By default each would be mapped and faulted in afresh.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  return Process(settings).Run(open_devices);
}

}  // namespace facet::server
