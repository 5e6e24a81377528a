cmake_minimum_required(VERSION 3.25)
project(embed CXX)

find_package(facet REQUIRED COMPONENTS core)
add_executable(embed main.cc)
target_link_libraries(embed PRIVATE facet::core)
