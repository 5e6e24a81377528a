#pragma once

#include <string>
#include <vector>

#include "absl/time/time.h"

namespace facet::client {

// How to reach the servers.
struct Connection {
  // HOST:PORT or unix:PATH, or several with commas between. Calls are spread over all the addresses of every name,
  // skipping unhealthy servers. Empty: start a private facet-server, which lasts as long as the client and its streams.
  std::string address;

  bool tls = false;         // Implied by each of the next four. Alone, it trusts the system's authorities.
  std::string ca_file;      // PEM: the authorities to trust.
  std::string cert_file;    // PEM: this client's certificate, for mutual TLS.
  std::string key_file;     // PEM: its key.
  std::string server_name;  // The name that the server's certificate must bear, if not the address's host.
  std::string token_file;   // Holds a bearer token. Without TLS it is sent to this machine only.

  // Clients on one host with one credential share the workers evenly by name. Empty: this process's id.
  std::string name;

  // How long Connect waits for a server that is not up yet.
  absl::Duration wait = absl::ZeroDuration();
  // How long frames wait for a server to come back before they fail.
  absl::Duration reconnect_timeout = absl::Seconds(30);

  // Flags for the private server, such as --backend=cpu.
  std::vector<std::string> private_server_flags;
};

}  // namespace facet::client
