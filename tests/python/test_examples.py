"""Runs the examples and the code of the docs. The C++ of the README is in tests/packaging."""

import os
import re
import subprocess
import sys

import pytest
from code_blocks import ROOT, code_blocks

# These build or install, which .ci/run and tests/packaging do.
SET_UP = re.compile(
    r"^ *(\./run|git clone|cd trajudge|pip|cmake|colcon|sudo|apt)\b.*$", re.MULTILINE
)


def run(words, trajudge):
    path = f"{trajudge.program.parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
    process = subprocess.run(
        words, cwd=trajudge.folder, env=environment, capture_output=True, text=True, check=False
    )
    assert process.returncode == 0, process.stderr
    return process.stdout


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_an_example_runs_and_says_something(script, trajudge):
    assert run([sys.executable, "-W", "error::UserWarning", script], trajudge)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_of_a_page_runs(page, trajudge):
    """The shell blocks come first, and each block may use what earlier ones made."""
    (trajudge.folder / "build").mkdir()
    (trajudge.folder / "build/bin").symlink_to(trajudge.program.parent)
    commands = SET_UP.sub("", "".join(code_blocks(page, "(?:sh|bash)")))
    run(["bash", "-euo", "pipefail", "-c", commands], trajudge)
    run([sys.executable, "-c", "".join(code_blocks(page, "python"))], trajudge)
