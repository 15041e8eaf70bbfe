# A project of your own: a program that ranks with its own metric, and the same metric as a plugin.
cmake_minimum_required(VERSION 3.22)
project(own_project LANGUAGES CXX)

if(NOT TARGET trajudge::core)
  find_package(trajudge 0.1 REQUIRED COMPONENTS core)
endif()

add_executable(choose ../rank_with_own_metric.cpp)
target_link_libraries(choose PRIVATE trajudge::core)

add_library(own_plugin MODULE plugin.cpp)
target_link_libraries(own_plugin PRIVATE trajudge::core)
