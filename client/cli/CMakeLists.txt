find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(facet ${sources})
target_compile_definitions(facet PRIVATE FACET_VERSION="${PROJECT_VERSION}")
target_link_libraries(facet PRIVATE facet_client facet_formats facet_proto_fields facet_sim facet_viewer CLI11::CLI11
                                    absl::str_format absl::strings)
# CLI11 is slow to compile and runs once, so one file holds it, optimised little.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O1)
add_dependencies(facet facet-server)
