"""Runs clang-tidy on the given sources, skipping those that passed before in the same state.

A source's state is its text, that of every header it includes, its flags and clang-tidy's settings.
Passes are remembered in the user's cache folder, so all checkouts share them.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path.cwd()
BUILD = ROOT / "build"
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "trajudge" / "tidy"


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def state_of(command: str, settings: bytes) -> str:
    words = shlex.split(command)
    flags = [word for word in words[: words.index("-o")] if word != "-Werror"]
    rule = subprocess.run([*flags, "-M", words[-1]], cwd=BUILD, capture_output=True, text=True)
    state = hashlib.sha256(settings + " ".join(flags).replace(str(ROOT), "").encode())
    for included in shlex.split(rule.stdout.replace("\\\n", ""))[1:]:
        state.update(digest_of(BUILD / included))
    return state.hexdigest() if rule.returncode == 0 else ""


def passes(source: str, command: str | None, settings: bytes) -> bool:
    state = state_of(command, settings) if command else ""
    if state and (PASSES / state).exists():
        return True
    run = subprocess.run([TIDY, "-p", BUILD, "--quiet", source], capture_output=True, text=True)
    if run.returncode != 0:
        print(run.stdout + run.stderr, end="", flush=True)
    elif state:
        (PASSES / state).touch()
    return run.returncode == 0


def main(sources: list[str]) -> int:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    settings = subprocess.check_output([TIDY, "--version"]) + digest_of(ROOT / ".clang-tidy")
    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(int(os.environ["JOBS"])) as pool:
        results = [
            pool.submit(passes, source, commands.get(ROOT / source), settings) for source in sources
        ]
    return 0 if all(result.result() for result in results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
