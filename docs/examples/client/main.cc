#include <iostream>

#include "client/lib/client.h"

int main(int argc, char** argv) {
  std::vector<std::array<float, 3>> floor(10'000);
  for (int i = 0; i < 10'000; ++i) floor[i] = {i % 100 * 0.02F, i * 0.0002F, -1};

  const auto client = facet::client::Client::Connect({.address = argc > 1 ? argv[1] : ""});
  const auto reply = client.ok() ? client->Segment(facet::client::View(floor)) : client.status();
  if (!reply.ok()) {
    std::cerr << reply.status() << '\n';
    return 1;
  }
  std::cout << reply->result.regions_size() << " region, " << reply->labels.size() << " labels\n";
}
