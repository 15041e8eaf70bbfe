# What trajudge::trajudge links. Projects that find the installed library read this too.

find_package(PkgConfig REQUIRED)
find_package(BZip2 REQUIRED)
find_package(fastcdr REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)  # for its CRC-32
pkg_check_modules(geographiclib REQUIRED IMPORTED_TARGET geographiclib)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
