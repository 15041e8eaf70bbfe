# One program per file, which the tests run.

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_executable(example_${name} ${program})
  trajudge_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE trajudge::trajudge)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()

if(Ceres_FOUND)
  add_executable(example_ceres_smoothness ceres/smoothness.cpp)
  trajudge_configure_target(example_ceres_smoothness)
  target_link_libraries(example_ceres_smoothness PRIVATE trajudge::core Ceres::ceres)
  add_test(NAME example_ceres_smoothness COMMAND example_ceres_smoothness)
endif()

add_library(example_plugin MODULE own_project/plugin.cpp)
trajudge_configure_target(example_plugin)
target_link_libraries(example_plugin PRIVATE trajudge::core)
set_target_properties(example_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
