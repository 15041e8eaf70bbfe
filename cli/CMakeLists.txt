find_package(CLI11 REQUIRED)

# The commands are a library, so that another shell can offer the same program.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/(main|quick_start)\\.cpp$")
add_library(trajudge_commands STATIC ${sources})
trajudge_configure_target(trajudge_commands)
target_include_directories(trajudge_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(trajudge_commands PUBLIC trajudge::trajudge PRIVATE CLI11::CLI11 fmt::fmt)
# Do not build it unoptimised to save time: the linker would then pick its slow copies of
# std::string's functions for the whole program.
set_source_files_properties(parser.cpp PROPERTIES
  COMPILE_DEFINITIONS TRAJUDGE_VERSION="${PROJECT_VERSION}")

add_executable(trajudge_cli main.cpp quick_start.cpp)
trajudge_configure_target(trajudge_cli)
target_link_libraries(trajudge_cli PRIVATE trajudge_commands hwy::hwy)
if(TRAJUDGE_QUICK_START)
  # These come before their shared forms, which are then not needed. Each costs 0.1 ms to load.
  target_link_libraries(trajudge_cli PRIVATE trajudge::trajudge)
  foreach(name GeographicLib bz2 deflate lz4 minizip png16 pugixml sqlite3 yaml zstd z)
    find_library(${name}_archive lib${name}.a)
    if(${name}_archive)
      target_link_libraries(trajudge_cli PRIVATE ${${name}_archive})
    endif()
  endforeach()
endif()
target_link_options(trajudge_cli PRIVATE LINKER:--as-needed)
set_target_properties(trajudge_cli PROPERTIES OUTPUT_NAME trajudge)
