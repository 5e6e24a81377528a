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

add_custom_command(
  OUTPUT descriptors.binpb
  COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} --include_source_info --include_imports -odescriptors.binpb
          facet/v1/service.proto
  DEPENDS ${protos}
  VERBATIM)

# codegen/NAME.cc writes generated/NAME.inc, for those who link facet_proto_fields. Its folder is no system one, where
# the compiler would keep quiet about a missing enum value.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fields/generated)
foreach(name core_fields option_comments)
  add_executable(generate_${name} codegen/${name}.cc)
  set_target_properties(generate_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  target_include_directories(generate_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(generate_${name} PRIVATE -O0)
  target_link_libraries(generate_${name} PRIVATE protobuf::libprotobuf absl::strings)
  add_custom_command(OUTPUT fields/generated/${name}.inc DEPENDS descriptors.binpb generate_${name} VERBATIM
                     COMMAND generate_${name} descriptors.binpb fields/generated/${name}.inc)
  list(APPEND derived fields/generated/${name}.inc)
endforeach()
add_library(facet_proto_fields INTERFACE ${derived})
target_include_directories(facet_proto_fields INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/fields)
