"""Hours of driving per minute, through the command and through Dask, on one and two cores.

Usage: fleet.py [rank|tune [LOGS]]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from trajudge import fleet

PROGRAM = Path(__file__).resolve().parents[1] / "build/bin/trajudge"
QUALITY = "evaluation.enable"


def run(*arguments: object) -> bytes:
    command = [str(word) for word in (PROGRAM, *arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


def write_log(path: Path) -> float:
    """The demo's drive ten times over, each on a later clock. Gives the seconds of driving."""
    run("demo", "--log", path)
    cycles = [json.loads(line) for line in path.read_text().splitlines()]
    with path.open("w") as file:
        for index, cycle in enumerate(cycles * 10):
            for stamped in (cycle, *cycle["candidates"]):
                stamped["stamp"] = index / 10
            cycle.pop("objects_stamp", None)
            print(json.dumps(cycle, separators=(",", ":")), file=file)
    return len(cycles)


def tell(label: str, hours: float, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    print(f"{label:24} {seconds:6.2f} s  {60 * hours / seconds:6.1f} hours of driving a minute")


def main() -> None:
    jobs = sys.argv[1:2] or ["rank", "tune"]
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 12
    with tempfile.TemporaryDirectory() as folder:
        logs = [Path(folder, "drive.jsonl")] * count
        hours = count * write_log(logs[0]) / 3600
        print(f"{count} logs, {hours:.2f} hours, {count * logs[0].stat().st_size / 1e6:.0f} MB")
        for cores in (1, 2):
            with fleet.Cluster(workers=cores, progress=False) as cluster:
                cluster.rank(logs[:cores])  # Workers import trajudge with their first task.
                for job in jobs:
                    flags = ("--set", f"{QUALITY}=true", "--threads", cores)
                    tell(f"{job}, {cores} threads", hours, partial(run, job, *logs, *flags))
                    on_cluster = partial(getattr(cluster, job), logs, {QUALITY: True})
                    tell(f"{job}, {cores} workers", hours, on_cluster)


if __name__ == "__main__":
    main()
