#pragma once

#include <grpcpp/server.h>

#include <memory>
#include <thread>
#include <vector>

#include "server/calls.h"

namespace facet::server {

// Fails if something listens there already. gRPC would replace a live Unix socket, would settle for one of a name's
// addresses, and does not tell its caller why it cannot listen.
absl::Status CheckFree(const wire::Address& address);

// The gRPC servers: Facet's own, with health and reflection, and a plain one for probes if asked for.
class Listener {
 public:
  Listener(const Access& access, Engine& engine) : access_(access), engine_(engine) {}
  // Only once no session is open and no worker is busy.
  ~Listener();

  // Each returns the port.
  absl::StatusOr<int> Serve(const wire::Address& address);
  absl::StatusOr<int> ServeProbes(const wire::Address& address);

  void ReportNotServing();
  // Closes the connections, after a moment for the last messages to leave.
  void Close();

 private:
  absl::StatusOr<int> Start(grpc::ServerBuilder& builder, const wire::Address& address,
                            std::shared_ptr<grpc::ServerCredentials> credentials);

  const Access& access_;
  Engine& engine_;
  v1::Facet::AsyncService service_;
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues_;
  std::vector<std::unique_ptr<grpc::Server>> servers_;
  std::vector<std::thread> threads_;
};

}  // namespace facet::server
