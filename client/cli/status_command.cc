#include "absl/strings/str_format.h"
#include "client/cli/commands.h"

namespace facet::cli {
namespace {

double Mebibytes(std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

void Print(const v1::ServerStatus& server) {
  absl::PrintF("facet-server %s, %s, up %.0f s\n", Printable(server.version()),
               server.serving() ? "serving" : "stopping", server.uptime_s());
  absl::PrintF("  back end: %s (%s)\n", Printable(server.backend()), Printable(server.backend_reason()));
  for (const v1::ServerStatus::Device& device : server.devices()) {
    absl::PrintF("  device:   %s; %d workers; %.0f of %.0f MiB in use\n", Printable(device.name()), device.workers(),
                 Mebibytes(device.memory_in_use_bytes()), Mebibytes(device.memory_budget_bytes()));
  }
  const v1::ServerStatus::Limits& limits = server.limits();
  absl::PrintF("  load:     %d of %d streams; %d workers busy; %d frames queued; %.0f of %.0f MiB buffered\n",
               server.streams(), limits.max_streams(), server.busy_workers(), server.queued_frames(),
               Mebibytes(server.buffered_bytes()), Mebibytes(limits.max_buffered_bytes()));
  absl::PrintF("  limits:   %d points a frame; %d frames a stream; %d streams a client; %g s stalled; %g s unread\n",
               limits.max_points(), limits.max_stream_frames(), limits.max_client_streams(), limits.upload_timeout_s(),
               limits.unread_timeout_s());
}

struct Status {
  std::string json_file;
  bool health_only = false;
  client::Connection connection;

  ExitCode Run() const {
    CheckOutputs({json_file}, {});
    // A private server is always healthy, which a health check must not be told.
    if (health_only && connection.address.empty()) throw Failure(kBadUsage, "--health needs --server");
    const client::Client client = Connect(connection);
    if (health_only) {
      absl::PrintF("serving\n");
      return kSuccess;
    }
    const v1::ServerStatus server = Must(client.Status(), kNoServer);
    if (!json_file.empty()) WriteOutput(json_file, ToJson(server));
    if (json_file != "-") {
      if (connection.address.empty()) absl::PrintF("No --server was given, so this is a private one.\n");
      Print(server);
    }
    return server.serving() ? kSuccess : kNoServer;
  }
};

Action DeclareStatus(Command& command) {
  auto state = std::make_shared<Status>();
  command.Text({"--json", "F.json", "Write the status; - is standard output"}, state->json_file);
  command.Switch({"--health", "", "Ask only the health service, which needs no token"}, state->health_only);
  AddConnectionFlags(command, state->connection);
  return [state] { return state->Run(); };
}

const Subcommand kStatus("status", "Show a server's version, devices, load and limits; exit 3 unless it is serving",
                         "  facet status --server gpu-host:50051 --tls --token-file token\n"
                         "  facet status --server 127.0.0.1:50052 --health",
                         DeclareStatus);

}  // namespace
}  // namespace facet::cli
