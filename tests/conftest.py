"""Fixtures that run the real command."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from browser import Reader

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("TRAJUDGE_SHARED_DIR", ROOT.parent / "shared")).resolve()


class Trajudge:
    """Runs the program in a folder of the test's own. Arguments may be paths or numbers."""

    def __init__(self, program, folder):
        self.program = program
        self.folder = folder

    def command(self, *arguments):
        return [str(word) for word in (self.program, *arguments)]

    def __call__(self, *arguments, status=0, **options):
        """Returns the finished process, having checked its exit status."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            encoding="utf-8",
            timeout=120,
            check=False,
            **options,
        )
        assert process.returncode == status, process.stderr
        return process

    def records(self, *arguments):
        """Adds --json and returns the records."""
        return [json.loads(line) for line in self(*arguments, "--json").stdout.split("\n")[:-1]]

    def refusal(self, *arguments):
        """Expects exit status 2 and returns standard error."""
        message = self(*arguments, status=2).stderr
        assert "error: " in message
        return message


@pytest.fixture
def trajudge(tmp_path):
    program = Path(os.environ.get("TRAJUDGE_PROGRAM", ROOT / "build/bin/trajudge"))
    return Trajudge(program.resolve(), tmp_path)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference cases and real data. Without it the test is skipped."""
    if not SHARED.is_dir():
        pytest.skip(f"{SHARED} does not exist")
    return SHARED


@pytest.fixture(scope="session")
def chromium():
    """One browser for all tests: the system's, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context()


@pytest.fixture
def reader(chromium):
    """A tab for reports. A script error or a network request fails the test."""
    reader = Reader(chromium.new_page())
    yield reader
    reader.page.close()
    assert reader.complaints == []
