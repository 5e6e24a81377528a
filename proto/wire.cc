#include "proto/wire.h"

#include <arpa/inet.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace facet::wire {

bool Address::IsLocal() const {
  in_addr v4;
  in6_addr v6;
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  if (inet_pton(AF_INET6, host.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return !socket_path.empty() || absl::EqualsIgnoreCase(host, "localhost");
}

std::string Address::ToString() const {
  if (!socket_path.empty()) return "unix:" + socket_path;
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port) : absl::StrCat(host, ":", port);
}

absl::StatusOr<Address> ParseAddress(const std::string& text) {
  absl::string_view rest = text;
  if (absl::ConsumePrefix(&rest, "unix:")) {
    absl::ConsumePrefix(&rest, "//");
    if (rest.empty() || rest.size() >= sizeof(sockaddr_un::sun_path)) {
      return absl::InvalidArgumentError(absl::StrCat("the socket path in \"", text, "\" must have 1 to 107 bytes"));
    }
    return Address{.socket_path = std::string(rest)};
  }
  const std::size_t colon = rest.rfind(':');
  absl::string_view host = rest.substr(0, colon);
  const bool bracketed = absl::ConsumePrefix(&host, "[") && absl::ConsumeSuffix(&host, "]");
  int port = 0;
  if (colon == absl::string_view::npos || host.empty() || host.find_first_of(bracketed ? "/[]" : "/[]:") != host.npos ||
      !absl::SimpleAtoi(rest.substr(colon + 1), &port) || port < 0 || port > UINT16_MAX) {
    return absl::InvalidArgumentError(absl::StrCat("the address \"", text, "\" is not HOST:PORT or unix:PATH"));
  }
  return Address{.host = std::string(host), .port = port};
}

absl::StatusOr<std::string> ReadCredential(const std::string& path) {
  constexpr std::size_t kMaxBytes = 1 << 20;
  if (path.empty()) return "";
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxBytes, '\0');
  text.resize(file.read(text.data(), kMaxBytes).gcount());
  if (!file.is_open() || file.bad()) {
    return absl::InvalidArgumentError(absl::StrCat("cannot read ", path, ": ", std::strerror(errno)));
  }
  if (!file.eof()) return absl::InvalidArgumentError(absl::StrCat(path, " is over the limit of 1 MiB"));
  if (text.empty()) return absl::InvalidArgumentError(absl::StrCat(path, " is empty"));
  return std::string(absl::StripPrefix(text, "\xEF\xBB\xBF"));
}

absl::StatusOr<std::vector<std::string>> ReadTokens(const std::string& path) {
  const absl::StatusOr<std::string> text = ReadCredential(path);
  if (!text.ok()) return text.status();
  std::vector<std::string> tokens;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(*text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    if (!std::ranges::all_of(line, absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, " line ", number, ": a token must be printable ASCII with no spaces"));
    }
    tokens.emplace_back(line);
  }
  if (tokens.empty()) return absl::InvalidArgumentError(absl::StrCat(path, " holds no token"));
  return tokens;
}

}  // namespace facet::wire
