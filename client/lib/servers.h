#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/lib/connection.h"
#include "client/lib/private_server.h"
#include "facet/v1/service.grpc.pb.h"

namespace facet::client {

absl::Status FromGrpc(const grpc::Status& status);

// The servers that a client may call: a channel for each address given, which gRPC spreads over the healthy replicas
// behind that name and reconnects with back-off.
class Servers {
 public:
  // Returns once a server is healthy.
  static absl::StatusOr<std::shared_ptr<Servers>> Open(const Connection& connection);

  // The next address in turn that has a healthy server. If none has, waits a moment for one and returns null.
  absl::StatusOr<v1::Facet::Stub*> Pick();
  // Names the addresses and what is wrong with them.
  absl::Status WhyUnreachable();
  // Adds the token and the client's name.
  void Introduce(grpc::ClientContext& context) const;

  absl::Duration reconnect_timeout() const { return reconnect_timeout_; }

 private:
  struct Target {
    std::string address;
    std::shared_ptr<grpc::Channel> channel;
    std::unique_ptr<v1::Facet::Stub> stub;
  };

  absl::Status AddTargets(const Connection& connection);
  absl::Status AwaitHealthy(absl::Duration wait);

  std::unique_ptr<PrivateServer> private_server_;
  std::vector<Target> targets_;
  std::atomic<std::size_t> turn_ = 0;
  std::string token_;
  std::string name_;
  absl::Duration reconnect_timeout_;
};

}  // namespace facet::client
