find_package(TBB REQUIRED)
find_package(hwy REQUIRED)

# Options for code whose arithmetic must round the same on every processor.
# Without --expt-relaxed-constexpr, nvcc refuses a kernel that calls the host library instead of miscompiling it.
add_library(facet_arithmetic INTERFACE)
set_target_properties(facet_arithmetic PROPERTIES EXPORT_NAME arithmetic)
target_compile_options(facet_arithmetic INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fopenmp-simd>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--extended-lambda;-Xcompiler=-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call>")

# Adds sources to a target once for each back end. nvcc takes seconds over the headers, so it gets them as one file.
function(facet_backend_sources target first)
  target_sources(${target} PRIVATE ${first} ${ARGN})
  if(FACET_CUDA)
    set(includes "")
    foreach(source IN ITEMS ${first} ${ARGN})
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(APPEND includes "#include \"${source}\"\n")
    endforeach()
    file(CONFIGURE OUTPUT gpu/${first}.cu CONTENT "${includes}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/gpu/${first}.cu)
  endif()
endfunction()

facet_library(kernels executor/arena.cc executor/cpu_backend.cc)
facet_backend_sources(facet_kernels spatial/box_tree.cc spatial/hilbert.cc spatial/nearest.cc spatial/union_find.cc)
target_compile_options(facet_kernels PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)
target_link_libraries(facet_kernels PUBLIC facet_arithmetic absl::function_ref
                                    PRIVATE absl::cleanup absl::strings hwy::hwy_contrib hwy::hwy TBB::tbb)
if(FACET_CUDA)
  target_sources(facet_kernels PRIVATE executor/cuda_backend.cu executor/cuda_sort.cu)
  target_link_libraries(facet_kernels PRIVATE CUDA::cudart_static)
endif()
