cmake_minimum_required(VERSION 3.25)
project(ask_server CXX)

find_package(facet REQUIRED COMPONENTS client)
add_executable(ask_server main.cc)
target_link_libraries(ask_server PRIVATE facet::client)
