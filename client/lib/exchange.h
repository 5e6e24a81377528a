#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>

#include "client/lib/client.h"
#include "client/lib/outbox.h"
#include "client/lib/servers.h"

namespace facet::client {

// Carries an outbox's frames over one gRPC call after another. One thread calls Run; any may call the rest.
class Exchange {
 public:
  Exchange(std::shared_ptr<Servers> servers, const StreamOptions& options);

  // Returns once the exchange is cancelled, or is closed and has answered every frame.
  void Run();

  std::uint64_t Send(Request request);
  std::optional<Reply> Receive(absl::Duration timeout);
  void Close();
  void Cancel();

 private:
  struct Call;
  using Lock = std::unique_lock<std::mutex>;

  // Null if there is no longer anything to send.
  v1::Facet::Stub* AwaitServer(Lock& lock);
  absl::Status Converse(v1::Facet::Stub& stub, Lock& lock);
  void Write();

  const std::shared_ptr<Servers> servers_;
  const StreamOptions options_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Outbox outbox_;
  Call* call_ = nullptr;
  int failed_calls_ = 0;  // Since a server last said anything.
  bool closed_ = false;
  bool cancelled_ = false;
};

}  // namespace facet::client
