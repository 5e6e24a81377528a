#include "client/lib/client.h"

#include "client/lib/exchange.h"

namespace facet::client {

Stream::Stream(std::shared_ptr<Servers> servers, const StreamOptions& options)
    : exchange_(std::make_unique<Exchange>(std::move(servers), options)), thread_([this] { exchange_->Run(); }) {}

Stream::~Stream() {
  exchange_->Cancel();
  thread_.join();
}

std::uint64_t Stream::Send(Request request) { return exchange_->Send(std::move(request)); }
std::optional<Reply> Stream::Receive(absl::Duration timeout) { return exchange_->Receive(timeout); }
void Stream::Close() { exchange_->Close(); }

absl::StatusOr<Client> Client::Connect(const Connection& connection) {
  absl::StatusOr<std::shared_ptr<Servers>> servers = Servers::Open(connection);
  if (!servers.ok()) return servers.status();
  return Client(*std::move(servers));
}

absl::StatusOr<Reply> Client::Segment(Request request) const {
  Exchange exchange(servers_, {});
  exchange.Send(std::move(request));
  exchange.Close();
  exchange.Run();
  Reply reply = exchange.Receive(absl::ZeroDuration()).value();
  if (!reply.status.ok()) return reply.status;
  return reply;
}

std::unique_ptr<Stream> Client::OpenStream(const StreamOptions& options) const {
  return std::make_unique<Stream>(servers_, options);
}

absl::StatusOr<v1::ServerStatus> Client::Status() const {
  const absl::StatusOr<v1::Facet::Stub*> stub = servers_->Pick();
  if (!stub.ok()) return stub.status();
  if (*stub == nullptr) return servers_->WhyUnreachable();
  grpc::ClientContext context;
  servers_->Introduce(context);
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(10));
  v1::ServerStatus server;
  const grpc::Status status = (*stub)->GetStatus(&context, {}, &server);
  if (!status.ok()) return FromGrpc(status);
  return server;
}

}  // namespace facet::client
