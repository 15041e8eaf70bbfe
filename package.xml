<?xml version="1.0"?>
<package format="3">
  <name>trajudge</name>
  <version>0.1.0</version>
  <description>Judges robot trajectories, and says why.</description>
  <maintainer email="maintainers@users.noreply.trajudge.example">Trajudge maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- Not every library has a rosdep key. scripts/packages/build.txt lists them all. -->
  <buildtool_depend>cmake</buildtool_depend>
  <buildtool_depend>pkg-config</buildtool_depend>
  <depend>eigen</depend>
  <depend>fmt</depend>
  <depend>tbb</depend>

  <export>
    <build_type>cmake</build_type>
  </export>
</package>
