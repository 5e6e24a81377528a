#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace facet::client {

// A facet-server for this process alone, on a Unix socket in a folder that only this user can enter. It watches its
// standard input, so it ends when this process does, however that happens.
class PrivateServer {
 public:
  explicit PrivateServer(std::vector<std::string> flags) : flags_(std::move(flags)) {}
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;
  ~PrivateServer();

  // Starts the server if it has not started or has died, and waits until it is ready.
  absl::Status EnsureRunning();
  // The same for every start.
  std::string address() const { return "unix:" + folder_ + "/socket"; }

 private:
  absl::Status MakeFolder();
  absl::Status Spawn();
  void Stop();

  const std::vector<std::string> flags_;
  std::mutex mutex_;
  std::string folder_;
  pid_t process_ = 0;
  int lifeline_ = -1;  // Our end of the server's standard input and output.
};

}  // namespace facet::client
