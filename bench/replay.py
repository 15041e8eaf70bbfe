"""Times `trajudge rank` as a whole process on generated logs, with all six metrics on one thread.

Exits with 1 if a bag and its JSON Lines twin give different scores.
usage: replay.py [MEGABYTES OF MCAP PER WORKLOAD]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcap.reader import make_reader

PROGRAMS = Path(__file__).resolve().parents[1] / "build/bin"
BYTES_PER_CANDIDATE = 7200
FLOORS = {"drive.mcap": 500, "drive.jsonl": 200}  # MB/s
RUNS = 5


def rank_command(log: Path) -> list[str]:
    route = ["--route", str(log.with_name("route.yaml"))] if log.suffix == ".jsonl" else []
    options = ["--map", str(log.with_name("map.osm")), *route, "--set", "evaluation.enable=true"]
    return [str(PROGRAMS / "trajudge"), "rank", str(log), *options, "--threads", "1"]


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_megabytes(command: list[str]) -> float:
    """By GNU time, since a child of this process would start with Python's peak as its own."""
    timed = subprocess.run(["time", "-f", "%M", *command], capture_output=True, check=True)
    return int(timed.stderr.split()[-1]) * 1024 / 1e6


def scores_of(log: Path) -> list[float]:
    lines = subprocess.run([*rank_command(log), "--json"], capture_output=True, check=True).stdout
    records = [json.loads(line) for line in lines.splitlines()]
    if any("quality_skipped" in record for record in records):
        sys.exit(f"{log.name}: the metrics did not run")
    return [candidate["score"] for record in records for candidate in record["candidates"]]


def peer_seconds(bag: Path) -> float:
    """The Python package mcap only hands over the messages' bytes: no decoding, no ranking."""
    start = time.perf_counter()
    with bag.open("rb") as stream:
        for _ in make_reader(stream).iter_messages():
            pass
    return time.perf_counter() - start


def report(candidates: int, log: Path) -> None:
    megabytes = log.stat().st_size / 1e6
    command = rank_command(log)
    seconds = [seconds_of(command) for _ in range(RUNS)]
    speed = megabytes / statistics.median(seconds)
    peer = f"{megabytes / peer_seconds(log):.0f}" if log.suffix == ".mcap" else "-"
    floor = FLOORS[log.name]
    print(
        f"{log.suffix[1:]:<6}{candidates:>11}{megabytes:>6.0f}{speed:>7.0f}"
        f"{megabytes / max(seconds):>7.0f}{peak_megabytes(command):>9.0f}{peer:>17}"
        f"{floor:>7} {'met' if speed >= floor else 'MISSED'}",
        flush=True,
    )


def main() -> None:
    megabytes = float(sys.argv[1]) if len(sys.argv) > 1 else 200
    print(f"Replay, whole process, from the page cache: median and worst of {RUNS} runs")
    print("log    candidates    MB   MB/s  worst  peak MB  mcap reads MB/s  floor")
    for candidates in (8, 64, 1024):
        cycles = max(1, round(megabytes * 1e6 / BYTES_PER_CANDIDATE / candidates))
        with tempfile.TemporaryDirectory() as folder:
            generate = [str(PROGRAMS / "bench_replay"), folder, str(cycles), str(candidates)]
            subprocess.run(generate, check=True)
            logs = [Path(folder, name) for name in FLOORS]
            if any(abs(a - b) > 1e-6 for a, b in zip(*map(scores_of, logs), strict=True)):
                sys.exit("the bag and its JSON Lines twin give different scores")
            for log in logs:
                report(candidates, log)


if __name__ == "__main__":
    main()
