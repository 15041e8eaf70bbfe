# What every target of the project has in common.

function(trajudge_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Kernels ask for fused multiply-adds by name, so results do not depend on the optimiser.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
    -fno-semantic-interposition $<$<BOOL:${TRAJUDGE_WARNINGS_AS_ERRORS}>:-Werror>)
  if(TRAJUDGE_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${TRAJUDGE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC -fsanitize=${TRAJUDGE_SANITIZE})
  endif()
endfunction()

# Adds a library of all the sources in src/<part>/ for each part given.
function(trajudge_add_library target)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} STATIC ${sources})
  trajudge_configure_target(${target})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()
