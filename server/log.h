#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <variant>

namespace facet::server {

enum class Level { kDebug, kInfo, kWarning, kError };
inline constexpr std::array<const char*, 4> kLevelNames = {"debug", "info", "warning", "error"};

struct LogField {
  const char* name;
  std::variant<std::string, std::uint64_t, double> value;
};

// Sets the least level written, and sends gRPC's own messages here too.
void StartLogging(Level least);
bool IsLogged(Level level);

// Writes one line of JSON to standard error. Clients can cause warnings, so at most 20 a second are written; the next
// one says how many were skipped.
void Log(Level level, const char* event, std::initializer_list<LogField> fields = {});

}  // namespace facet::server
