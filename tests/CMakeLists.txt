find_package(GTest REQUIRED)
include(GoogleTest)

set(TRAJUDGE_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared
  CACHE PATH "Reference cases and real data; tests that need them are skipped without")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
trajudge_configure_target(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support
  PUBLIC trajudge::core GTest::gmock GTest::gtest_main fmt::fmt PRIVATE hwy::hwy)
# Tests are many and run briefly, so they are built for compile time.
target_compile_options(test_support PUBLIC -O0)

# One program per folder of C++ tests. Those of the core link no format library.
foreach(part base geometry trajectory rank validate critics smooth evaluate replay io report jobs cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${part} ${sources})
  trajudge_configure_target(test_${part})
  target_link_libraries(test_${part} PRIVATE test_support)
  if(part MATCHES "^(io|report|jobs)$")
    target_link_libraries(test_${part} PRIVATE trajudge::trajudge)
  elseif(part STREQUAL cli)
    target_link_libraries(test_${part} PRIVATE trajudge_commands hwy::hwy)
  endif()
  gtest_discover_tests(test_${part} TEST_PREFIX ${part}. NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES ENVIRONMENT TRAJUDGE_SHARED_DIR=${TRAJUDGE_SHARED_DIR})
endforeach()

# Never built: it tells the linter how the fuzzers' sources are compiled.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
trajudge_configure_target(fuzz_sources)
target_include_directories(fuzz_sources PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_sources PRIVATE trajudge::trajudge)
