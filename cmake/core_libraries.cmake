# What trajudge::core links. Projects that find the installed library read this too.

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(clipper REQUIRED IMPORTED_TARGET polyclipping)
