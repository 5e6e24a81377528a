set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Only the pipeline gains from -O3, and asks for it itself; the rest builds faster without.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
if(FACET_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${FACET_SANITIZE};-fno-omit-frame-pointer;-g1>")
  add_link_options(-fsanitize=${FACET_SANITIZE})
endif()

find_package(absl REQUIRED)

# A static library whose headers are included by their path from the root, also known as facet::NAME.
function(facet_library name)
  add_library(facet_${name} STATIC ${ARGN})
  add_library(facet::${name} ALIAS facet_${name})
  set_target_properties(facet_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(facet_${name} PUBLIC cxx_std_20)
  target_include_directories(facet_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                  $<INSTALL_INTERFACE:include/facet>)
endfunction()
