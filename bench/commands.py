"""Times commands as whole processes on inputs of many shapes, beside `cat` on the same files.

usage: commands.py [PATTERN [FOLDER]]
PATTERN selects rows by their shape and command. Inputs that are made in FOLDER are kept.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from support import shapes

PROGRAM = str(shapes.PROGRAMS / "trajudge")
QUALITY = "--map map.osm --set evaluation.enable=true"
RANKING = [
    f"rank drive.mcap {QUALITY}",
    f"rank drive.mcap {QUALITY} --compare other.yaml",
    f"rank drive.mcap {QUALITY} -o out.mcap",
    "tune drive.mcap --map map.osm",
    "inspect drive.mcap --map map.osm",
]
ACCURACY = [
    "ape truth.txt estimate.txt -a",
    "ape truth.txt estimate.txt --t_offset auto",
    "ape truth.txt estimate.txt --save_results out.zip",
    "rpe truth.txt estimate.txt",
    "drift truth.txt estimate.txt --lengths 1,2,100",
    "nees truth.txt filter.txt",
    "traj estimate.txt",
    "traj estimate.txt --save_as_tum --no_warnings",
    "res result.zip",
    "inspect estimate.txt",
]
DITHERING = ["oscillation log.csv", "oscillation log.csv --steps", "inspect log.csv"]
SHAPES: dict[str, tuple[Callable[[Path], None], list[str]]] = {
    "1 cycle": (partial(shapes.ring_drive, cycles=1), RANKING[:1]),
    "600 cycles": (partial(shapes.ring_drive, cycles=600), RANKING),
    "6,000 cycles": (partial(shapes.ring_drive, cycles=6000), RANKING),
    "ragged, 20 km": (
        shapes.long_route,
        [
            f"rank drive.jsonl --route route.yaml {QUALITY}",
            "tune drive.jsonl --map map.osm --route route.yaml",
            "tune odometry.csv --map map.osm",
            "inspect map.osm --route route.yaml",
            f"rank {'short.jsonl ' * 20}--route route.yaml {QUALITY}",
        ],
    ),
    "100 logs": (
        partial(shapes.ring_drive, cycles=100),
        [f"rank {'drive.mcap ' * 100}{QUALITY}", f"tune {'drive.mcap ' * 100}--map map.osm"],
    ),
    "1,000 poses": (partial(shapes.poses, count=1000), ACCURACY),
    "100,000 poses": (partial(shapes.poses, count=100_000), ACCURACY),
    "1,000,000 poses": (partial(shapes.poses, count=1_000_000), ACCURACY),
    "30,000 commands": (partial(shapes.commands, count=30_000), DITHERING),
    "300,000 commands": (partial(shapes.commands, count=300_000), DITHERING),
    "camera images": (
        shapes.camera_bags,
        [
            f"{command} {bag}"
            for bag in ("plain.mcap", "zstd.mcap", "sqlite3", "ros1.bag")
            for command in ("oscillation", "inspect")
        ],
    ),
}


def milliseconds(command: list[str], folder: Path) -> float:
    """The best of up to five runs, within about half a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.5:
        start = time.perf_counter()
        run = subprocess.run(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
        )
        times.append(time.perf_counter() - start)
        if run.returncode != 0:
            sys.exit(run.stderr.decode())
    return 1000 * min(times)


def measure(line: str, folder: Path) -> None:
    words = line.split()
    named = [folder / word for word in words if not word.startswith("out.")]
    files = [file for path in named for file in (path, *path.glob("*")) if file.is_file()]
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    reading = milliseconds(["cat", *map(str, files)], folder)
    flags: list[list[str]] = [[], ["--json"], ["--report", "out.html"]]
    times = "".join(f"{milliseconds([PROGRAM, *words, *more], folder):9.1f}" for more in flags)
    timed = ["time", "-f", "%M", PROGRAM, *words]
    peak = int(
        subprocess.run(timed, cwd=folder, capture_output=True, check=True).stderr.split()[-1]
    )
    short = " ".join(dict.fromkeys(line.replace(QUALITY, "").split()))
    print(f"  {short:<52}{megabytes:7.1f}{reading:8.1f}{times}{peak / 1000:9.0f}", flush=True)


def main(root: Path, pattern: str) -> None:
    print(f"{'Times in ms':<54}     MB     cat    table   --json --report  peak MB")
    for name, (make, lines) in SHAPES.items():
        chosen = [line for line in lines if re.search(pattern, f"{name} {line}")]
        if not chosen:
            continue
        print(name)
        folder = root / re.sub(r"\W+", "_", name)
        if not folder.exists():
            folder.mkdir(parents=True)
            make(folder)
        for line in chosen:
            measure(line, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        pattern, root = [*sys.argv[1:], *["", scratch][len(sys.argv) - 1 :]]
        main(Path(root).resolve(), pattern)
