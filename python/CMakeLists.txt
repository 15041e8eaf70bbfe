# The extension module. In a build tree, python/ is a folder for PYTHONPATH.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_cmake OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# pip puts nanobind in a new place for each build, which would defeat a compiler cache.
cmake_path(GET nanobind_cmake PARENT_PATH nanobind_package)
file(COPY ${nanobind_package} DESTINATION vendor)
find_package(nanobind CONFIG REQUIRED
  PATHS ${CMAKE_CURRENT_BINARY_DIR}/vendor/nanobind/cmake NO_DEFAULT_PATH)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
# The linker keeps the first copy of an inline function, so -Os here would slow the library.
nanobind_add_module(trajudge_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN trajudge ${sources})
trajudge_configure_target(trajudge_python)
target_link_libraries(trajudge_python PRIVATE trajudge::trajudge)
target_include_directories(trajudge_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(trajudge_python PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
target_compile_definitions(trajudge_python PRIVATE TRAJUDGE_VERSION="${PROJECT_VERSION}")
set(package ${CMAKE_CURRENT_BINARY_DIR}/trajudge)
set_target_properties(trajudge_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS trajudge/*.py trajudge/*.pyi trajudge/py.typed)
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS trajudge_python DESTINATION trajudge)
  # The program itself, so that it starts without Python.
  install(TARGETS trajudge_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
