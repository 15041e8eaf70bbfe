"""The C++ library in other people's projects."""

import json
import shutil

import pytest
from builds import ROOT, Workshop
from code_blocks import code_blocks

NO_FORMAT_LIBRARIES = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("BZip2", "CLI11", "simdjson", "SQLite3")
]
HEAD = "cmake_minimum_required(VERSION 3.22)\nproject(user LANGUAGES CXX)\n"
READER = """
#include <trajudge/jobs/rank.hpp>
int main() {
  trajudge::Warnings warnings;
  const auto go_on = [](const auto&, double) { return true; };
  trajudge::jobs::rank_demo({.log = "drive.jsonl"}, warnings, go_on);
  return trajudge::jobs::rank_log({.log = "drive.jsonl"}, warnings, go_on).summary.cycles == 0;
}
"""
USES_READER = (
    "add_executable(reader reader.cpp)\ntarget_link_libraries(reader trajudge::trajudge)\n"
)


@pytest.fixture
def shop(tmp_path):
    return Workshop(tmp_path)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the prefix and the Debian packages. The source and the build tree are gone."""
    shop = Workshop(tmp_path_factory.mktemp("installed"))
    source = shop.copy_source()
    shop.build(source, source / "build")
    shop.run("cmake", "--install", source / "build", "--prefix", shop.folder / "first")
    shop.run("cpack", "-B", shop.folder, cwd=source / "build")
    shutil.rmtree(source)
    (shop.folder / "first").rename(shop.folder / "prefix")
    return shop.folder


def write_project(shop, lists, **sources):
    project = shop.folder / "project"
    project.mkdir()
    (project / "CMakeLists.txt").write_text(HEAD + lists)
    for name, text in sources.items():
        (project / f"{name}.cpp").write_text(text)
    return project


def test_a_project_finds_the_core_and_builds_a_plugin_for_the_command(shop, installed):
    prefix = installed / "prefix"
    examples = shutil.copytree(ROOT / "examples", shop.folder / "examples")
    shop.build(
        examples / "own_project", "build", f"-DCMAKE_PREFIX_PATH={prefix}", *NO_FORMAT_LIBRARIES
    )
    assert "lawful beats" in shop.run("./build/choose")
    plugin = ["--plugin", "build/libown_plugin.so", "--set", "evaluation.plugin_names=[Speeding]"]
    record = json.loads(shop.run(prefix / "bin/trajudge", "demo", *plugin, "--cycle=0", "--json"))
    assert list(record["candidates"][0]["metrics"]) == ["Speeding"]


def test_a_project_finds_the_whole_library_and_the_readme_compiles(shop, installed):
    programs = {"reader": READER} | {
        f"readme{number}": code for number, code in enumerate(code_blocks("README.md", "cpp"))
    }
    targets = "".join(USES_READER.replace("reader", name) for name in programs)
    project = write_project(shop, "find_package(trajudge 0.1 REQUIRED)\n" + targets, **programs)
    shop.build(project, "build", f"-DCMAKE_PREFIX_PATH={installed / 'prefix'}")
    for name in programs:
        shop.run(f"./build/{name}")
    assert (shop.folder / "drive.jsonl").stat().st_size > 0


def test_the_debian_packages_hold_the_command_and_the_library(shop, installed):
    (command,), (library,) = (
        installed.glob("trajudge_*.deb"),
        installed.glob("libtrajudge-dev_*.deb"),
    )
    assert "libzstd" in shop.run("dpkg-deb", "--field", command, "Depends")
    assert "libeigen3-dev" in shop.run("dpkg-deb", "--field", library, "Depends")
    shop.run("apt-get", "install", "--simulate", command, library)
    for package in (command, library):
        shop.run("dpkg-deb", "--extract", package, "root")
    assert "cycles" in shop.run("root/usr/bin/trajudge", "demo")
    assert list(shop.folder.glob("root/usr/lib/**/cmake/trajudge/trajudgeConfig.cmake"))


def test_fetch_content(shop):
    source = shop.copy_source()
    fetching = (
        "include(FetchContent)\n"
        f"FetchContent_Declare(trajudge SOURCE_DIR {source})\n"
        "FetchContent_MakeAvailable(trajudge)\n"
    )
    project = write_project(shop, fetching + USES_READER, reader=READER)
    shop.build(project, source / "build", "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON")
    shop.run(source / "build/reader")
    assert (shop.folder / "drive.jsonl").stat().st_size > 0
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (source / "build/CMakeCache.txt").read_text()


def test_the_core_alone_as_a_subdirectory(shop):
    source = shop.copy_source()
    lists = (
        "set(TRAJUDGE_CORE_ONLY ON)\n"
        f"add_subdirectory({source} trajudge)\n"
        f"add_subdirectory({source}/examples/own_project own)\n"
    )
    shop.build(write_project(shop, lists), source / "build", *NO_FORMAT_LIBRARIES)
    assert "lawful beats" in shop.run(source / "build/own/choose")


def test_colcon_builds_the_package(shop):
    source = shop.copy_source()
    programs = shop.new_environment("colcon-ros==0.5.0")
    (source / "build").mkdir()
    (shop.folder / "build").mkdir()
    (shop.folder / "build/trajudge").symlink_to(source / "build")
    shop.run(
        programs / "colcon", "build", "--paths", source, "--cmake-args", shop.warnings_option()
    )
    shop.check_cache()
    assert "cycles" in shop.run("sh", "-c", ". install/setup.sh && trajudge demo")
