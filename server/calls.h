#pragma once

#include <grpcpp/completion_queue.h>

#include "facet/v1/service.grpc.pb.h"
#include "server/access.h"
#include "server/engine.h"

namespace facet::server {

// Where calls arrive and what serves them.
struct Endpoint {
  v1::Facet::AsyncService& service;
  grpc::ServerCompletionQueue& queue;
  const Access& access;
  Engine& engine;
};

// Asks gRPC for the next call of each method. Each call that arrives asks for another.
void AwaitCalls(const Endpoint& endpoint);
// Handles the queue's events until it is shut down and empty.
void HandleEvents(grpc::ServerCompletionQueue& queue);

}  // namespace facet::server
