facet_library(client answer_reader.cc client.cc exchange.cc outbox.cc private_server.cc request.cc servers.cc)
target_link_libraries(facet_client PUBLIC facet_proto absl::statusor absl::time PRIVATE absl::strings)
