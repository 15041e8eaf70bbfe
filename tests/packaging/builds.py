"""Builds the project as its users do: from a copy, in a folder of the test's own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# What the small projects of the tests may compile. Whatever `./run build` has compiled must come
# from ccache: without that, these tests would take hours.
MOST_CACHE_MISSES = 5


class Workshop:
    """A folder in which commands run, with nothing of the checkout on any search path."""

    def __init__(self, folder):
        self.folder = folder
        self.statistics = folder / "ccache.log"
        self.environment = {
            **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
            "TMPDIR": str(folder),
            "CCACHE_BASEDIR": str(folder),
            "CCACHE_STATSLOG": str(self.statistics),
            "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
            "CMAKE_GENERATOR": "Ninja",
            "CMAKE_BUILD_PARALLEL_LEVEL": os.environ.get("JOBS", str(os.cpu_count())),
            # scikit-build-core would call the compiler by another name, and warnings count too.
            "CXX": os.environ.get("CXX", "c++"),
            "CMAKE_ARGS": self.warnings_option(),
        }

    @staticmethod
    def warnings_option():
        return f"-DTRAJUDGE_WARNINGS_AS_ERRORS={os.environ.get('WERROR', 'OFF')}"

    def run(self, *words, cwd=None, **variables):
        process = subprocess.run(
            [str(word) for word in words],
            cwd=cwd or self.folder,
            env=self.environment | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            text=True,
            check=False,
        )
        assert process.returncode == 0, process.stdout[-5000:] + process.stderr[-5000:]
        return process.stdout

    def copy_source(self):
        """A git repository of the working tree, changes included."""
        source = self.folder / "source"
        listing = self.run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT)
        for name in listing.split("\0"):
            if (ROOT / name).is_file():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(ROOT / name, source / name)
        author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]):
            self.run("git", *words, cwd=source)
        return source

    def build(self, project, folder, *options):
        """To share the cache, trajudge's source must be the parent of `folder`."""
        self.run("cmake", "-S", project, "-B", folder, self.warnings_option(), *options)
        self.run("cmake", "--build", folder)
        self.check_cache()

    def check_cache(self):
        misses = self.statistics.read_text().split().count("cache_miss")
        self.statistics.unlink()
        # CMake's own trials of the compiler do not go through ccache.
        assert misses <= MOST_CACHE_MISSES

    def new_environment(self, *requirements):
        """Returns the folder of its programs."""
        self.run(sys.executable, "-m", "venv", "venv")
        programs = self.folder / "venv/bin"
        self.run(programs / "pip", "install", *requirements)
        return programs
