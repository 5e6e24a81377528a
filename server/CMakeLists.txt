find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)

facet_library(server access.cc answer.cc buffer_budget.cc calls.cc convert.cc devices.cc engine.cc events.cc flags.cc
              job.cc listener.cc log.cc metrics.cc self_test.cc server.cc session.cc staging.cc worker_pool.cc)
target_compile_definitions(facet_server PRIVATE FACET_VERSION="${PROJECT_VERSION}")
target_link_libraries(facet_server PUBLIC facet_core facet_proto
                                   PRIVATE absl::strings absl::time CLI11::CLI11 gRPC::grpc++_reflection
                                           nlohmann_json::nlohmann_json OpenSSL::Crypto prometheus-cpp::pull
                                           facet_proto_fields)
if(TARGET absl::log_initialize) # What newer gRPC logs through
  target_link_libraries(facet_server PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
add_custom_command(OUTPUT health.pb.h health.pb.cc DEPENDS health.proto VERBATIM
                   COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. health.proto)
target_sources(facet_server PRIVATE health.pb.h health.pb.cc)
target_include_directories(facet_server SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Slow to compile, and runs once.
set_source_files_properties(flags.cc PROPERTIES COMPILE_OPTIONS -O1)

add_executable(facet-server main.cc)
target_link_libraries(facet-server PRIVATE facet_server)
