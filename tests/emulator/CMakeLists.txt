find_package(Boost REQUIRED COMPONENTS context)

add_library(facet_emulator STATIC device.cc runtime.cc threads.cc)
target_include_directories(facet_emulator SYSTEM PUBLIC include)
target_link_libraries(facet_emulator PUBLIC facet_kernels PRIVATE Boost::context)

# Gives a target the .cu files of `origin`, for the C++ compiler. It includes cuda_runtime.h unasked, as nvcc does, and
# keeps assertions, so that each Span checks its bounds.
function(facet_emulated_sources target origin)
  get_target_property(sources ${origin} FACET_CUDA_SOURCES)
  foreach(source IN LISTS sources ARGN)
    cmake_path(GET source FILENAME name)
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/emulated/${origin}/${name}.cc)
    file(CONFIGURE OUTPUT ${wrapper}
         CONTENT "#undef NDEBUG\n#define FACET_GPU\n#include <cuda_runtime.h>\n#include \"${source}\"\n")
    target_sources(${target} PRIVATE ${wrapper})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # The stand-ins come first, since the origin's folders may hold CUDA's own headers.
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/tests/emulator/include
                             $<FILTER:$<TARGET_PROPERTY:${origin},INCLUDE_DIRECTORIES>,EXCLUDE,^${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE -O1 -Wno-unknown-pragmas)
endfunction()

# Objects, so that the linker takes them in place of the libraries' own GPU code.
add_library(facet_emulated_gpu OBJECT)
facet_emulated_sources(facet_emulated_gpu facet_kernels)
facet_emulated_sources(facet_emulated_gpu facet_core ${PROJECT_SOURCE_DIR}/core/device/gpu_device.cu)
target_link_libraries(facet_emulated_gpu PUBLIC facet_emulator facet_core)

# Builds build/emulated/NAME from the test program NAME, with the emulator for its GPU, and registers the cases that
# match a filter. Without a GPU they fail, where the original's skip.
function(facet_emulated_test name filter)
  add_executable(emulated_${name} $<FILTER:$<TARGET_OBJECTS:${name}>,EXCLUDE,\\.cu\\.o$>)
  get_target_property(has_kernels ${name} FACET_CUDA_SOURCES)
  if(has_kernels)
    facet_emulated_sources(emulated_${name} ${name})
  endif()
  get_target_property(libraries ${name} LINK_LIBRARIES)
  target_link_libraries(emulated_${name} PRIVATE facet_emulated_gpu ${libraries})
  target_compile_definitions(emulated_${name} PRIVATE $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
  set_target_properties(emulated_${name} PROPERTIES OUTPUT_NAME ${name}
                                                    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulated)
  facet_discover_emulated(emulated_${name} ${filter})
endfunction()

function(facet_discover_emulated target filter)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       TEST_PREFIX emulated. TEST_FILTER ${filter}
                       PROPERTIES TIMEOUT 600 LABELS emulated ENVIRONMENT FACET_REQUIRE_GPU=1)
endfunction()

add_executable(emulator_test budget_test.cc planted_test.cc)
target_compile_options(emulator_test PRIVATE -O1 -DFACET_GPU -Wno-unknown-pragmas)
target_link_libraries(emulator_test PRIVATE facet_emulated_gpu facet_sim GTest::gmock GTest::gtest_main)
set_target_properties(emulator_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulated)
facet_discover_emulated(emulator_test *)

if(FACET_SERVICE)
  add_executable(emulated_server ${PROJECT_SOURCE_DIR}/server/main.cc)
  target_link_libraries(emulated_server PRIVATE facet_emulated_gpu facet_server)
  set_target_properties(emulated_server PROPERTIES OUTPUT_NAME facet-server
                                                   RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulated)
endif()
