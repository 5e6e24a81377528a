#pragma once

#include <cstdint>
#include <string>

#include "server/log.h"

namespace facet::server {

// One field for each flag; flags.cc describes them.
struct Settings {
  std::string listen = "127.0.0.1:50051";
  std::string metrics;
  std::string probe;
  bool is_private = false;
  Level log_level = Level::kInfo;

  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string token_file;
  bool insecure = false;

  std::string backend = "auto";
  int workers = 0;
  int threads = 0;
  std::uint64_t memory_budget = 0;

  std::uint64_t max_points = 50'000'000;
  std::uint64_t large_frame_points = 400'000;
  std::uint32_t max_streams = 256;
  std::uint32_t max_client_streams = 128;
  std::uint32_t max_stream_frames = 8;
  std::uint64_t max_buffered_bytes = std::uint64_t{2} << 30;

  // Seconds.
  double upload_timeout = 30;
  double unread_timeout = 30;
  double drain_timeout = 25;
  double watchdog = 60;
  double keepalive = 10;
  double max_stream_age = 0;
};

// Reads the flags and the environment. Exits after --help, --version or a mistake.
Settings ParseFlags(int argc, char** argv);

}  // namespace facet::server
