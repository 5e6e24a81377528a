#include "client/lib/servers.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "proto/wire.h"

namespace facet::client {
namespace {

constexpr absl::Duration kConnectTimeout = absl::Seconds(10);

auto After(absl::Duration duration) { return absl::ToChronoTime(absl::Now() + duration); }

bool UsesTls(const Connection& c) {
  return c.tls || !c.ca_file.empty() || !c.cert_file.empty() || !c.key_file.empty() || !c.server_name.empty();
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(const Connection& connection) {
  if (!UsesTls(connection)) return grpc::InsecureChannelCredentials();
  if (connection.cert_file.empty() != connection.key_file.empty()) {
    return absl::InvalidArgumentError("a client certificate and its key must be given together");
  }
  const auto roots = wire::ReadCredential(connection.ca_file);
  const auto key = wire::ReadCredential(connection.key_file);
  const auto chain = wire::ReadCredential(connection.cert_file);
  for (const auto* file : {&roots, &key, &chain}) {
    if (!file->ok()) return file->status();
  }
  return grpc::SslCredentials({*roots, *key, *chain});
}

grpc::ChannelArguments Arguments(const Connection& connection, const wire::Address& address) {
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(
      R"({"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}})");
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);  // An exchange does its own, and counts them.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 3'000);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5'000);  // Despite its name, the time allowed to connect.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 2'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, wire::kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, wire::kKeepaliveMs);
  arguments.SetInt("grpc.http2.ping_timeout_ms", wire::kKeepaliveMs);  // Newer gRPC's name.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A proxy named in the environment would carry local traffic, and its token, off the machine.
  if (address.IsLocal()) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!connection.server_name.empty()) arguments.SetSslTargetNameOverride(connection.server_name);
  return arguments;
}

}  // namespace

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

absl::StatusOr<std::shared_ptr<Servers>> Servers::Open(const Connection& connection) {
  auto servers = std::make_shared<Servers>();
  servers->name_ = connection.name.empty() ? absl::StrCat(getpid()) : absl::CHexEscape(connection.name);
  servers->reconnect_timeout_ = connection.reconnect_timeout;
  absl::Status status;
  if (connection.address.empty()) {
    servers->private_server_ = std::make_unique<PrivateServer>(connection.private_server_flags);
    status = servers->private_server_->EnsureRunning();
    if (status.ok()) status = servers->AddTargets({.address = servers->private_server_->address()});
  } else {
    status = servers->AddTargets(connection);
  }
  if (status.ok()) status = servers->AwaitHealthy(connection.wait);
  if (!status.ok()) return status;
  return servers;
}

absl::Status Servers::AddTargets(const Connection& connection) {
  const auto credentials = Credentials(connection);
  if (!credentials.ok()) return credentials.status();
  if (!connection.token_file.empty()) {
    const auto tokens = wire::ReadTokens(connection.token_file);
    if (!tokens.ok()) return tokens.status();
    token_ = tokens->front();
  }
  std::vector<std::string> texts = {connection.address};
  if (!private_server_) texts = absl::StrSplit(connection.address, ',');
  for (const std::string& text : texts) {
    const auto address = wire::ParseAddress(std::string(absl::StripAsciiWhitespace(text)));
    if (!address.ok()) return address.status();
    const std::string name = address->ToString();
    if (!token_.empty() && !UsesTls(connection) && !address->IsLocal()) {
      return absl::InvalidArgumentError(absl::StrCat("the token would go to ", name, " in the clear; use TLS"));
    }
    auto channel = grpc::CreateCustomChannel(address->socket_path.empty() ? "dns:///" + name : name, *credentials,
                                             Arguments(connection, *address));
    targets_.push_back({name, channel, v1::Facet::NewStub(channel)});
  }
  turn_ = std::random_device()();  // So that a fleet with one list does not all start at its head.
  return absl::OkStatus();
}

absl::Status Servers::AwaitHealthy(absl::Duration wait) {
  const absl::Time start = absl::Now();
  const auto failed = [](const Target& t) { return t.channel->GetState(false) >= GRPC_CHANNEL_TRANSIENT_FAILURE; };
  for (;;) {
    const auto stub = Pick();
    if (!stub.ok() || *stub != nullptr) return stub.status();
    const absl::Duration waited = absl::Now() - start;
    if (waited >= wait && (waited >= kConnectTimeout || std::ranges::all_of(targets_, failed))) return WhyUnreachable();
  }
}

absl::StatusOr<v1::Facet::Stub*> Servers::Pick() {
  if (private_server_) {
    if (const absl::Status status = private_server_->EnsureRunning(); !status.ok()) return status;
  }
  const std::size_t first = turn_++;
  const auto target = [&](std::size_t i) -> Target& { return targets_[(first + i) % targets_.size()]; };
  // The address whose turn it is gets a moment to connect, or the quickest to answer would get every call.
  grpc::Channel& preferred = *target(0).channel;
  const auto moment = After(absl::Milliseconds(25));
  grpc_connectivity_state state = preferred.GetState(true);
  while (state < GRPC_CHANNEL_READY && preferred.WaitForStateChange(state, moment)) state = preferred.GetState(true);
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    if (target(i).channel->GetState(true) == GRPC_CHANNEL_READY) return target(i).stub.get();
  }
  preferred.WaitForStateChange(state, moment);
  return nullptr;
}

absl::Status Servers::WhyUnreachable() {
  std::string message;
  for (const Target& target : targets_) {
    // A channel tells its last error only to a call. This one has no token, as it need not succeed.
    grpc::ClientContext context;
    context.set_deadline(After(absl::Milliseconds(200)));
    v1::ServerStatus unused;
    const grpc::Status status = target.stub->GetStatus(&context, {}, &unused);
    const std::string& error = status.error_message();
    constexpr std::string_view kLead = "last error: ";
    const std::size_t lead = error.rfind(kLead);
    absl::StrAppend(&message, message.empty() ? "no healthy server at " : " or ", target.address, " (",
                    status.error_code() != grpc::StatusCode::UNAVAILABLE ? "no answer in time"
                    : lead == error.npos                                 ? error
                                                                         : error.substr(lead + kLead.size()),
                    ")");
  }
  return absl::UnavailableError(message);
}

void Servers::Introduce(grpc::ClientContext& context) const {
  context.AddMetadata(wire::kClientNameKey, name_);
  if (!token_.empty()) context.AddMetadata(wire::kAuthorizationKey, wire::kBearer + token_);
}

}  // namespace facet::client
