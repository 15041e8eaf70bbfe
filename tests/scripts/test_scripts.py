"""The project's own checks must be able to fail."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
HEADERS = [
    "include/trajudge/base/a.hpp",
    "include/trajudge/rank/a.hpp",
    "include/trajudge/io/a.hpp",
    "src/rank/private.hpp",
]


def run_script(name, *arguments, folder):
    command = [sys.executable, SCRIPTS / name, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("file", "header", "allowed"),
    [
        ("src/rank/b.cpp", '"trajudge/base/a.hpp"', True),
        ("src/rank/b.cpp", '"rank/private.hpp"', True),
        ("src/rank/b.cpp", "<hwy/highway.h>", True),
        ("src/io/b.cpp", "<simdjson.h>", True),
        ("src/rank/b.cpp", '"trajudge/io/a.hpp"', False),
        ("src/smooth/b.cpp", "<trajudge/rank/a.hpp>", False),
        ("src/base/b.cpp", '"../rank/private.hpp"', False),
        ("src/replay/b.cpp", "<yaml-cpp/yaml.h>", False),
        ("src/replay/b.cpp", "<filesystem>", False),
        ("include/trajudge/rank/b.hpp", "<hwy/highway.h>", False),
        ("include/trajudge/rank/b.hpp", '"rank/private.hpp"', False),
        ("cli/commands/b.cpp", "<CLI/CLI.hpp>", False),
    ],
)
def test_layer_check(tmp_path, file, header, allowed):
    for name in [*HEADERS, file]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#include {header}\n" if name == file else "")
    process = run_script("check_layers.py", file, folder=tmp_path)
    assert process.returncode == (0 if allowed else 1)
    assert process.stderr.startswith(f"{file}:1: ") != allowed


def test_a_test_that_could_not_start_counts_as_failed(tmp_path):
    (tmp_path / "results.xml").write_text(
        """<testsuite>
        <testcase/><testcase><failure/></testcase><testcase><error/></testcase>
        <testcase status="notrun"><skipped message="Unable to find executable"/></testcase>
        <testcase status="notrun"><skipped message="SKIP_REGULAR_EXPRESSION_MATCHED"/></testcase>
        </testsuite>"""
    )
    process = run_script("count_tests.py", "results.xml", folder=tmp_path)
    assert process.stdout == "1 skipped\n1 passed, 3 failed\n"
