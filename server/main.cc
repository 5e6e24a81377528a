#include "server/server.h"

int main(int argc, char** argv) {
  return facet::server::Serve(facet::server::ParseFlags(argc, argv), facet::server::OpenDevices);
}
