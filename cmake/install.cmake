# cmake --install, find_package(trajudge) and the Debian packages.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/trajudge)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)

# Each part has files of its own, so that a user of the core needs no format library.
function(trajudge_install_part part target)
  install(TARGETS ${target} EXPORT ${part}_targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${part}_targets NAMESPACE trajudge:: DESTINATION ${config_folder})
  install(FILES cmake/${part}_libraries.cmake DESTINATION ${config_folder})
endfunction()

trajudge_install_part(core trajudge_core)
if(TRAJUDGE_CORE_ONLY)
  install(DIRECTORY include/trajudge TYPE INCLUDE REGEX "/(io|report|jobs)$" EXCLUDE)
else()
  install(DIRECTORY include/trajudge TYPE INCLUDE)
  trajudge_install_part(formats trajudge)
endif()
if(TARGET trajudge_cli)
  install(TARGETS trajudge_cli COMPONENT command)
  install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/trajudge RENAME copyright COMPONENT command)
endif()

write_basic_package_version_file(trajudgeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/trajudgeConfig.cmake ${PROJECT_BINARY_DIR}/trajudgeConfigVersion.cmake
  DESTINATION ${config_folder})
install(FILES package.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/trajudge)

if(PROJECT_IS_TOP_LEVEL)
  file(STRINGS package.xml maintainer REGEX "<maintainer")
  string(REGEX REPLACE ".*email=\"(.*)\">(.*)<.*" "\\2 <\\1>" CPACK_PACKAGE_CONTACT "${maintainer}")
  file(STRINGS scripts/packages/build.txt libraries REGEX "^(pkg-config|.*-dev)$")
  list(FILTER libraries EXCLUDE REGEX "cli11|fast-float|gmock|gtest|nlohmann")
  list(JOIN libraries ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS)

  set(CPACK_GENERATOR DEB)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME trajudge)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The trajudge command.")
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtrajudge-dev)
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "Headers, static libraries and CMake files.")
  include(CPack)
endif()
