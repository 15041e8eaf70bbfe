"""Checks that includes follow the layers of docs/architecture.md.

Usage: check_layers.py FILE..., from the root of the repository.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = [
    ["base"],
    ["geometry"],
    ["trajectory"],
    ["rank", "validate", "critics", "smooth", "evaluate"],
    ["replay", "ros"],
    ["io"],
    ["report"],
    ["jobs"],
    ["cli", "python"],
]
LAYER_OF = {part: number for number, parts in enumerate(LAYERS, 1) for part in parts}
LAST_CORE_LAYER = LAYER_OF["replay"]
CORE_LIBRARIES = (
    "Eigen/",
    "unsupported/Eigen/",
    "fmt/",
    "hwy/",
    "oneapi/tbb/",
    "polyclipping/",
    "sanitizer/",
    "sched.h",
)
FILE_HEADERS = {"filesystem", "fstream", "iostream"}
PARSER = Path("cli/parser.cpp")
INCLUDE = re.compile(r'\s*#\s*(?:include|define\s+HWY_TARGET_INCLUDE)\s*[<"]([^>"]+)[>"]')


def part_of(file: Path) -> str:
    """Gives "rank" for include/trajudge/rank/result.hpp and for src/rank/ranker.cpp."""
    return file.parts[{"include": 2, "src": 1}.get(file.parts[0], 0)]


def find_own_header(file: Path, header: str) -> Path | None:
    for folder in (file.parent, "include", "src", file.parts[0], "."):
        path = Path(os.path.relpath(Path(folder, header)))
        if path.is_file():
            return path
    return None


def fault_in_own(file: Path, header: Path) -> str | None:
    part, other = part_of(file), part_of(header)
    if other != part and LAYER_OF.get(other, len(LAYERS)) >= LAYER_OF[part]:
        return f"{part} may include only lower layers, and {other} is not one"
    if file.parts[0] == "include" and header.parts[0] != "include":
        return "a public header may not include a private one"
    return None


def fault_in_library(file: Path, header: str) -> str | None:
    if header.startswith("hwy/") and file.parts[0] == "include":
        return "Highway stays out of public headers"
    if header.startswith("CLI/") and file != PARSER:
        return f"CLI11 is slow to compile, so only {PARSER} includes it"
    in_memory_standard = re.fullmatch(r"\w+", header) and header not in FILE_HEADERS
    in_core = LAYER_OF[part_of(file)] <= LAST_CORE_LAYER
    if in_core and not in_memory_standard and not header.startswith(CORE_LIBRARIES):
        return "the core works in memory; files and format libraries belong to io"
    return None


def faults(file: Path) -> Iterator[str]:
    if part_of(file) not in LAYER_OF:
        yield f"{file}: belongs to no layer; add its part to {__file__}"
        return
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if match := INCLUDE.match(line):
            own = find_own_header(file, match[1])
            if fault := fault_in_own(file, own) if own else fault_in_library(file, match[1]):
                yield f"{file}:{number}: {match[1]}: {fault}"


def main(files: list[str]) -> int:
    found = [fault for file in files for fault in faults(Path(file))]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
