#include "server/log.h"

#include <grpc/support/log.h>
#include <grpcpp/version_info.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/time/clock.h"
#include "server/clock.h"

#if GRPC_CPP_VERSION_MINOR >= 65
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink_registry.h"
#endif

namespace facet::server {
namespace {

constexpr int kWarningsPerSecond = 20;

std::atomic<Level> least_level = Level::kInfo;
std::mutex mutex;
Time second_began;
int warnings_this_second = 0;
std::uint64_t warnings_skipped = 0;

void LogFromGrpc(const std::string& message) { Log(Level::kWarning, "grpc", {{"message", message}}); }

}  // namespace

void StartLogging(Level least) {
  least_level = least;
#if GRPC_CPP_VERSION_MINOR >= 65
  static struct : absl::LogSink {
    void Send(const absl::LogEntry& entry) override { LogFromGrpc(std::string(entry.text_message())); }
  } sink;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(&sink);
#else
  gpr_set_log_function([](gpr_log_func_args* entry) { LogFromGrpc(entry->message); });
#endif
}

bool IsLogged(Level level) { return level >= least_level; }

void Log(Level level, const char* event, std::initializer_list<LogField> fields) {
  if (!IsLogged(level)) return;
  const std::lock_guard lock(mutex);
  if (level == Level::kWarning) {
    if (SecondsSince(second_began) >= 1) {
      second_began = Clock::now();
      warnings_this_second = 0;
    }
    if (++warnings_this_second > kWarningsPerSecond) {
      ++warnings_skipped;
      return;
    }
  }
  nlohmann::ordered_json line;
  line["time"] = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone());
  line["level"] = kLevelNames[static_cast<int>(level)];
  line["event"] = event;
  for (const LogField& field : fields) std::visit([&](const auto& value) { line[field.name] = value; }, field.value);
  if (warnings_skipped > 0) line["warnings_skipped"] = std::exchange(warnings_skipped, 0);
  const std::string text = line.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + '\n';
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace facet::server
