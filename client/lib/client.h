#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <thread>

#include "absl/status/statusor.h"
#include "client/lib/connection.h"
#include "client/lib/reply.h"
#include "client/lib/request.h"

namespace facet::client {

class Exchange;
class Servers;

struct StreamOptions {
  // Send blocks while this many frames are unanswered.
  int window = 4;
  // Send never blocks, and a new frame drops those that no worker has started, here or in the server.
  bool newest_wins = false;
};

// A pipeline of frames, each of which gets exactly one reply, in the order sent. When a server goes away, the stream
// reconnects and sends the unanswered frames again, each at most twice. Safe to use from several threads.
class Stream {
 public:
  Stream(std::shared_ptr<Servers> servers, const StreamOptions& options);
  // Cancels the frames still unanswered.
  ~Stream();

  // Returns the frame's id, which counts from 1. Any failure is in the frame's reply.
  std::uint64_t Send(Request request);

  // Waits for the next reply. Empty if the timeout passes, or if the stream is closed and every reply has been taken.
  // Replies are kept until taken, so one thread can both send and receive.
  std::optional<Reply> Receive(absl::Duration timeout = absl::InfiniteDuration());

  // Says that no more frames will be sent.
  void Close();

 private:
  std::unique_ptr<Exchange> exchange_;
  std::thread thread_;
};

// Safe to use from several threads; copies share their connections.
class Client {
 public:
  // Fails if no server is healthy, with the cause.
  static absl::StatusOr<Client> Connect(const Connection& connection = {});

  // Segments one frame of any size and waits for the result, reconnecting as a stream does.
  absl::StatusOr<Reply> Segment(Request request) const;

  std::unique_ptr<Stream> OpenStream(const StreamOptions& options = {}) const;

  // The version, devices, limits and load of one of the servers.
  absl::StatusOr<v1::ServerStatus> Status() const;

 private:
  explicit Client(std::shared_ptr<Servers> servers) : servers_(std::move(servers)) {}

  std::shared_ptr<Servers> servers_;
};

}  // namespace facet::client
