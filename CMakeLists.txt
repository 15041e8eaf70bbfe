cmake_minimum_required(VERSION 3.22)
project(trajudge VERSION 0.1.0 DESCRIPTION "Judges robot trajectories" LANGUAGES CXX)

option(TRAJUDGE_BUILD_TESTS "Build the tests and examples" OFF)
option(TRAJUDGE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TRAJUDGE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(TRAJUDGE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)
include(cmake/core.cmake)
include(cmake/formats.cmake)

if(TRAJUDGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
