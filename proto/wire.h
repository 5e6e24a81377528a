#pragma once

#include <bit>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "facet/v1/service.pb.h"

// What servers and clients agree on besides the messages.
namespace facet::wire {

static_assert(std::endian::native == std::endian::little, "arrays are sent as they lie in memory");

inline constexpr std::size_t kChunkBytes = 256 << 10;
inline constexpr std::size_t kMaxMessageBytes = 4 << 20;

inline constexpr char kAuthorizationKey[] = "authorization";
inline constexpr char kBearer[] = "Bearer ";
inline constexpr char kClientNameKey[] = "facet-client";

// Each end pings a silent peer this often, and gives it up if a ping goes unanswered for as long again.
inline constexpr int kKeepaliveMs = 10'000;

inline std::uint32_t BytesOf(v1::PointLayout::Scalar scalar) {
  return scalar == v1::PointLayout::FLOAT64 ? 8 : scalar == v1::PointLayout::INT16 ? 2 : 4;
}
inline std::uint32_t StrideOf(const v1::PointLayout& layout) {
  return layout.stride() > 0 ? layout.stride() : 3 * BytesOf(layout.scalar());
}

struct Address {
  std::string host;  // Without an IPv6 address's brackets.
  int port = 0;
  std::string socket_path;  // For unix:PATH, in place of the others.

  // Whether its traffic stays on this machine. No name but localhost is trusted to.
  bool IsLocal() const;
  // As gRPC takes it.
  std::string ToString() const;
};

// HOST:PORT, [IPV6]:PORT or unix:PATH.
absl::StatusOr<Address> ParseAddress(const std::string& text);

// A certificate, a key or the like; empty if `path` is.
absl::StatusOr<std::string> ReadCredential(const std::string& path);

// One a line, skipping blank lines and those that start with #. Fails if there is none. No error quotes the file.
absl::StatusOr<std::vector<std::string>> ReadTokens(const std::string& path);

}  // namespace facet::wire
