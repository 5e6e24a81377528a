find_package(TBB REQUIRED)

facet_library(core options.cc)
target_compile_options(facet_core PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)
target_link_libraries(facet_core PUBLIC absl::statusor PRIVATE facet_kernels absl::strings absl::time TBB::tbb)
add_subdirectory(navigation)
