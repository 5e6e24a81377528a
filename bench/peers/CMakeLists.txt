# A project of its own, so that Facet builds and tests without PCL and CGAL.
cmake_minimum_required(VERSION 3.25)
project(facet_peers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_BUILD_TYPE Release)

find_package(Eigen3 REQUIRED)
find_package(OpenMP REQUIRED)
# PCL's own package file asks for Qt and VTK, which these drivers do not use.
file(GLOB pcl_folders /usr/include/pcl-*)
find_path(PCL_HEADERS pcl/point_cloud.h HINTS ${pcl_folders} REQUIRED)
include_directories(SYSTEM ${PCL_HEADERS})
link_libraries(Eigen3::Eigen pcl_common)

add_executable(planes planes.cc)
target_link_libraries(planes PRIVATE OpenMP::OpenMP_CXX pcl_filters pcl_kdtree lz4 gmp mpfr)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(planes PRIVATE -march=x86-64-v3)
endif()

# No -march: it calls into the system's libraries, whose Eigen types are aligned for SSE.
add_executable(organised organised.cc)
target_link_libraries(organised PRIVATE pcl_io pcl_features pcl_segmentation pcl_search)
