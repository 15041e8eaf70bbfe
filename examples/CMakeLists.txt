# One program per file, which the tests run.

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_executable(example_${name} ${program})
  trajudge_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE trajudge::trajudge)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()
