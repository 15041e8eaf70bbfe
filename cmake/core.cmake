# trajudge::core: everything that works on data in memory. It needs no format library.

include(${CMAKE_CURRENT_LIST_DIR}/core_libraries.cmake)

trajudge_add_library(trajudge_core
  base geometry trajectory rank validate critics smooth evaluate replay)
add_library(trajudge::core ALIAS trajudge_core)
set_target_properties(trajudge_core PROPERTIES EXPORT_NAME core)
target_link_libraries(trajudge_core
  PUBLIC Eigen3::Eigen
  PRIVATE fmt::fmt hwy::hwy PkgConfig::clipper TBB::tbb)

# Kernels are built for AVX-512, AVX2, SSE4, NEON and plain C++. They need vector sizes that are
# known at compile time, which rules out SVE; the other two would only lengthen the build.
# Sanitized code is slow to compile, so there AVX2 and plain C++ stand for all.
set(unwanted_targets "HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV")
if(TRAJUDGE_SANITIZE)
  string(APPEND unwanted_targets "|HWY_AVX3|HWY_SSE4")
endif()
set(kernel_targets "HWY_DISABLED_TARGETS=(${unwanted_targets})")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Every such CPU has NEON. This turns off Highway's dispatch, whose target attributes would keep
  # its vectors out of standard containers.
  list(APPEND kernel_targets TOOLCHAIN_MISS_SYS_AUXV_H)
endif()
target_compile_definitions(trajudge_core PRIVATE ${kernel_targets})

if(TRAJUDGE_SANITIZE STREQUAL thread)
  set_source_files_properties(src/base/thread_arena.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS TRAJUDGE_THREAD_SANITIZER)
endif()
