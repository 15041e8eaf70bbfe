# trajudge::trajudge: the core with files, reports and whole jobs.

include(${CMAKE_CURRENT_LIST_DIR}/formats_libraries.cmake)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)

trajudge_add_library(trajudge io report jobs)
add_library(trajudge::trajudge ALIAS trajudge)
include(${CMAKE_CURRENT_LIST_DIR}/web_page.cmake)
trajudge_embed_web_page(trajudge)
target_link_libraries(trajudge
  PUBLIC trajudge::core
  PRIVATE
    ${CMAKE_DL_LIBS}
    BZip2::BZip2
    fastcdr
    $<BUILD_INTERFACE:FastFloat::fast_float>
    fmt::fmt
    hwy::hwy
    PkgConfig::deflate
    PkgConfig::geographiclib
    PkgConfig::lz4
    PkgConfig::minizip
    PkgConfig::png
    PkgConfig::yaml
    PkgConfig::zstd
    pugixml::pugixml
    simdjson::simdjson
    SQLite::SQLite3)
set_source_files_properties(src/io/table/plain_rows.cpp PROPERTIES
  COMPILE_DEFINITIONS "${kernel_targets}")
