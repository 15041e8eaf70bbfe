# find_package(trajudge) gives trajudge::core and, if it is installed, trajudge::trajudge.
# With COMPONENTS core it gives the core alone, and looks for no format library.

include(${CMAKE_CURRENT_LIST_DIR}/core_libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/core_targets.cmake)

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/formats_targets.cmake
   AND NOT "${trajudge_FIND_COMPONENTS}" STREQUAL "core")
  include(${CMAKE_CURRENT_LIST_DIR}/formats_libraries.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/formats_targets.cmake)
endif()

foreach(trajudge_component IN LISTS trajudge_FIND_COMPONENTS)
  if(TARGET trajudge::${trajudge_component})
    set(trajudge_${trajudge_component}_FOUND TRUE)
  elseif(trajudge_FIND_REQUIRED_${trajudge_component})
    set(trajudge_FOUND FALSE)
    set(trajudge_NOT_FOUND_MESSAGE "trajudge::${trajudge_component} is not installed")
  endif()
endforeach()
