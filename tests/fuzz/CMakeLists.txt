# One libFuzzer program for each fuzz_NAME.cpp. Only the readers and the layers of plain types are
# instrumented. The few functions that they call in other parts come from an ordinary build.

set(TRAJUDGE_FUZZ_CORE ${PROJECT_SOURCE_DIR}/build/libtrajudge_core.a
  CACHE FILEPATH "The core library of an ordinary build")

trajudge_add_library(fuzzed_readers base geometry trajectory io)
target_sources(fuzzed_readers PRIVATE input.cpp logs.cpp)
get_target_property(core_libraries trajudge_core LINK_LIBRARIES)
get_target_property(format_libraries trajudge LINK_LIBRARIES)
list(REMOVE_ITEM format_libraries trajudge::core)
target_link_libraries(fuzzed_readers PUBLIC ${TRAJUDGE_FUZZ_CORE} ${core_libraries} ${format_libraries})
target_compile_options(fuzzed_readers PUBLIC -fsanitize=fuzzer-no-link)
target_compile_definitions(fuzzed_readers PUBLIC
  FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION HWY_COMPILE_ONLY_STATIC)

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  trajudge_configure_target(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE fuzzed_readers z)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
