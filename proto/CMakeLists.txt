find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED) # Debian's ships no config file
endif()
find_package(gRPC CONFIG REQUIRED)

file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} facet/v1/*.proto)
facet_library(proto ${protos})
target_link_libraries(facet_proto PUBLIC protobuf::libprotobuf gRPC::grpc++)
target_include_directories(facet_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
protobuf_generate(TARGET facet_proto LANGUAGE cpp)
protobuf_generate(TARGET facet_proto PROTOS facet/v1/service.proto LANGUAGE grpc
                  GENERATE_EXTENSIONS .grpc.pb.h .grpc.pb.cc
                  PLUGIN "protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
