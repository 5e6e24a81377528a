facet_library(client request.cc)
target_link_libraries(facet_client PUBLIC facet_proto absl::statusor absl::time PRIVATE absl::strings)
