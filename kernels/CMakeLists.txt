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

# Adds .cu files to a target if there is an nvcc, and lists them for tests/emulator whether there is or not.
function(facet_cuda_sources target)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    set_property(TARGET ${target} APPEND PROPERTY FACET_CUDA_SOURCES ${source})
    if(FACET_CUDA)
      target_sources(${target} PRIVATE ${source})
    endif()
  endforeach()
endfunction()

# Adds sources to a target once for each back end. nvcc takes seconds over the headers, so it gets them as one file.
function(facet_backend_sources target first)
  target_sources(${target} PRIVATE ${first} ${ARGN})
  set(includes "")
  foreach(source IN ITEMS ${first} ${ARGN})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT gpu/${first}.cu CONTENT "${includes}")
  facet_cuda_sources(${target} ${CMAKE_CURRENT_BINARY_DIR}/gpu/${first}.cu)
endfunction()

facet_library(kernels executor/arena.cc executor/cpu_backend.cc)
facet_backend_sources(facet_kernels spatial/box_tree.cc spatial/hilbert.cc spatial/nearest.cc spatial/union_find.cc)
target_compile_options(facet_kernels PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)
target_link_libraries(facet_kernels PUBLIC facet_arithmetic absl::function_ref
                                    PRIVATE absl::cleanup absl::strings hwy::hwy_contrib hwy::hwy TBB::tbb)
facet_cuda_sources(facet_kernels executor/cuda_backend.cu executor/cuda_cub.cu)
if(FACET_CUDA)
  target_link_libraries(facet_kernels PRIVATE CUDA::cudart_static)
endif()
