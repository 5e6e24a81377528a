#include "server/listener.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server_builder.h>
#include <netdb.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "health.pb.h"

namespace facet::server {
namespace {

absl::Status CannotListen(const wire::Address& address, const char* cause) {
  return absl::FailedPreconditionError(absl::StrCat("cannot listen on ", address.ToString(), ": ", cause));
}

absl::Status CheckSocketFree(const wire::Address& address) {
  std::error_code ignored;
  const std::filesystem::path path = std::filesystem::absolute(address.socket_path, ignored);
  if (access(path.parent_path().c_str(), W_OK) != 0) return CannotListen(address, std::strerror(errno));
  const auto file = std::filesystem::status(path, ignored);
  if (!exists(file)) return absl::OkStatus();
  if (!is_socket(file)) return CannotListen(address, "a file of that name exists");

  sockaddr_un name = {.sun_family = AF_UNIX};
  address.socket_path.copy(name.sun_path, sizeof name.sun_path - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
  const bool abandoned = connect(probe, reinterpret_cast<sockaddr*>(&name), sizeof name) != 0 && errno == ECONNREFUSED;
  close(probe);
  return abandoned ? absl::OkStatus() : CannotListen(address, std::strerror(EADDRINUSE));
}

int Milliseconds(double seconds) { return static_cast<int>(seconds * 1e3); }

void Configure(grpc::ServerBuilder& builder, const Settings& settings) {
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, Milliseconds(settings.keepalive));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, Milliseconds(settings.keepalive));
  builder.AddChannelArgument("grpc.http2.ping_timeout_ms", Milliseconds(settings.keepalive));  // Newer gRPC's name.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, wire::kKeepaliveMs / 2);
  // A fixed window bounds what gRPC holds for a stream that is not being read. Left to grow, it hides stale frames.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 2 << 20);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 1 << 20);
  // gRPC reads a unary request before the engine can refuse it. The margin lets the engine name the limit.
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, static_cast<int>(settings.max_streams) + 16);
  // A client looks its server's name up again only when a connection ends.
  if (settings.max_stream_age > 0) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, Milliseconds(settings.max_stream_age));
  }
}

}  // namespace

absl::Status CheckFree(const wire::Address& address) {
  if (!address.socket_path.empty()) return CheckSocketFree(address);
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(address.host.c_str(), absl::StrCat(address.port).c_str(), &hints, &found)) {
    return CannotListen(address, gai_strerror(error));
  }
  bool usable = false;
  int error = 0;
  for (const addrinfo* entry = found; entry != nullptr && error != EADDRINUSE; entry = entry->ai_next) {
    const int probe = socket(entry->ai_family, SOCK_STREAM, 0), on = 1;
    setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    error = bind(probe, entry->ai_addr, entry->ai_addrlen) == 0 ? 0 : errno;
    usable |= error == 0 || probe < 0;  // Without IPv6, gRPC takes [::] for 0.0.0.0.
    close(probe);
  }
  freeaddrinfo(found);
  return usable && error != EADDRINUSE ? absl::OkStatus() : CannotListen(address, std::strerror(error));
}

Listener::~Listener() {
  Close();
  for (const auto& queue : queues_) queue->Shutdown();
  for (std::thread& thread : threads_) thread.join();
}

absl::StatusOr<int> Listener::Serve(const wire::Address& address) {
  if (!engine_.settings.is_private) {
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    std::ignore = grpc::health::v1::HealthCheckRequest::descriptor();  // Makes the linker keep it.
  }
  grpc::ServerBuilder builder;
  Configure(builder, engine_.settings);
  builder.RegisterService(&service_);
  // One thread moves about 2 GB a second, and far less under TLS.
  const unsigned threads =
      engine_.settings.is_private ? 1 : std::clamp(std::thread::hardware_concurrency() / 2, 1U, 8U);
  for (unsigned i = 0; i < threads; ++i) queues_.push_back(builder.AddCompletionQueue());
  absl::StatusOr<int> port = Start(builder, address, access_.credentials());
  for (const auto& queue : queues_) {
    if (port.ok()) AwaitCalls({service_, *queue, access_, engine_});
    threads_.emplace_back(HandleEvents, std::ref(*queue));
  }
  return port;
}

absl::StatusOr<int> Listener::ServeProbes(const wire::Address& address) {
  grpc::ServerBuilder builder;
  return Start(builder, address, grpc::InsecureServerCredentials());
}

absl::StatusOr<int> Listener::Start(grpc::ServerBuilder& builder, const wire::Address& address,
                                    std::shared_ptr<grpc::ServerCredentials> credentials) {
  grpc::EnableDefaultHealthCheckService(true);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.SetMaxReceiveMessageSize(wire::kMaxMessageBytes);
  // gRPC 1.51 inflates a request before it checks the size, so 4 MiB could become 4 GiB.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  int port = 0;
  builder.AddListeningPort(address.ToString(), std::move(credentials), &port);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) return CannotListen(address, "gRPC could not bind it");
  server->GetHealthCheckService()->SetServingStatus(v1::Facet::service_full_name(), true);
  servers_.push_back(std::move(server));
  return address.socket_path.empty() ? port : 0;
}

void Listener::ReportNotServing() {
  for (const auto& server : servers_) server->GetHealthCheckService()->Shutdown();
}

void Listener::Close() {
  // Clients that watch the health never hang up, so the wait needs an end.
  const auto deadline = std::chrono::system_clock::now() + std::chrono::milliseconds(250);
  for (const auto& server : servers_) server->Shutdown(deadline);
}

}  // namespace facet::server
