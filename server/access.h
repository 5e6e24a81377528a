#pragma once

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_context.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/wire.h"
#include "server/fair_queue.h"
#include "server/settings.h"

namespace facet::server {

// Who may call, and who is calling.
class Access {
 public:
  // Fails if a file is bad, or if `address` would be open to other machines without authentication over TLS.
  static absl::StatusOr<Access> Load(const Settings& settings, const wire::Address& address);

  std::shared_ptr<grpc::ServerCredentials> credentials() const { return credentials_; }

  // The caller's share, but for its stream, or UNAUTHENTICATED.
  absl::StatusOr<Share> Identify(const grpc::ServerContext& context) const;

 private:
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  std::vector<std::string> tokens_;
};

}  // namespace facet::server
