# One program per file: bench/NAME.cpp gives bench_NAME, which only `./run bench` builds.

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB programs CONFIGURE_DEPENDS *.cpp)

add_library(bench_common INTERFACE)
target_include_directories(bench_common INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_common INTERFACE trajudge::trajudge fmt::fmt hwy::hwy)
if(support_sources)
  add_library(bench_support STATIC EXCLUDE_FROM_ALL ${support_sources})
  trajudge_configure_target(bench_support)
  target_link_libraries(bench_support PUBLIC bench_common)
endif()

foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${program})
  trajudge_configure_target(bench_${name})
  target_link_libraries(bench_${name} PRIVATE bench_common $<TARGET_NAME_IF_EXISTS:bench_support>)
endforeach()

target_sources(bench_episodes PRIVATE ${PROJECT_SOURCE_DIR}/tests/critics/labelled_drives.cpp)

# It counts allocations as the tests do, and reads the cycles that were recorded from Nav2.
target_sources(bench_plan PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp)
target_include_directories(bench_plan PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(bench_plan PRIVATE TRAJUDGE_SHARED_DIR="${TRAJUDGE_SHARED_DIR}")

if(Ceres_FOUND)
  add_executable(bench_ceres_smooth EXCLUDE_FROM_ALL ceres/smooth.cpp)
  trajudge_configure_target(bench_ceres_smooth)
  target_link_libraries(bench_ceres_smooth PRIVATE bench_common Ceres::ceres)
endif()
