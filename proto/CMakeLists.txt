find_package(Protobuf CONFIG QUIET GLOBAL)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED GLOBAL) # Debian's ships no config file
endif()
find_package(gRPC CONFIG REQUIRED GLOBAL)

facet_library(proto wire.cc)
target_link_libraries(facet_proto PUBLIC protobuf::libprotobuf gRPC::grpc++ absl::statusor PRIVATE absl::strings)
target_include_directories(facet_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)

file(GLOB protos CONFIGURE_DEPENDS facet/v1/*.proto)
set(generated facet/v1/service.grpc.pb.h facet/v1/service.grpc.pb.cc)
foreach(proto IN LISTS protos)
  cmake_path(GET proto STEM name)
  list(APPEND generated facet/v1/${name}.pb.h facet/v1/${name}.pb.cc)
endforeach()
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos}
  COMMENT "Generating the gRPC sources"
  VERBATIM)
target_sources(facet_proto PRIVATE ${generated})
