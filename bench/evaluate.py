"""Times `trajudge ape` and `rpe` beside evo's commands, each as a whole process.

Exits with 1 if the two disagree. evo runs once a case, since it takes up to minutes.
usage: evaluate.py [CASE...] [--without-evo]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = str(ROOT / "build/bin/trajudge")
KITTI = ROOT.parent / "shared/data/eval/kitti"
RUNS = 12
VARIANTS = 3


@dataclass
class Case:
    poses: int  # 0 for KITTI 00
    command: str
    floor: int  # times evo; 0 where evo is not run


CASES = {
    "ape_kitti": Case(0, "ape -a", 40),
    "ape_100k": Case(100_000, "ape -a", 150),
    "rpe_metres": Case(100_000, "rpe -d 100 -u m --all_pairs", 200),
    "rpe_angle": Case(0, "rpe -d 30 -u d --all_pairs", 500),
    "ape_100": Case(100, "ape -a", 0),
    "ape_1m": Case(1_000_000, "ape -a", 0),
}


def drive(poses: int, seed: int) -> NDArray[np.float64]:
    """TUM rows of a car at 100 Hz. Every seed but 0 adds its own drift and noise."""
    rng = np.random.default_rng(seed)
    t = np.arange(poses) / 100
    yaw = 2 * np.sin(t / 23) + np.sin(t / 7)
    pitch = 0.03 * np.sin(t / 3)
    if seed:
        yaw += 0.4 + np.cumsum(rng.normal(0, 1e-4, poses))
    steps = 0.1 * np.column_stack([np.cos(yaw), np.sin(yaw), -pitch])
    positions = np.cumsum(steps, axis=0) + rng.normal(0, 0.005 * bool(seed), (poses, 3))
    sy, cy, sp, cp = np.sin(yaw / 2), np.cos(yaw / 2), np.sin(pitch / 2), np.cos(pitch / 2)
    stamps = 1.7e9 + t + rng.uniform(0, 0.002, poses)
    return np.column_stack([stamps, positions, -sy * sp, cy * sp, sy * cp, cy * cp])


def inputs_of(case: Case, folder: Path) -> list[list[str]]:
    """A reference with each of several estimates."""
    if case.poses == 0:
        estimates = [KITTI / f"KITTI_00_{name}.txt" for name in ("ORB", "SPTAM")]
        return [["kitti", str(KITTI / "KITTI_00_gt.txt"), str(path)] for path in estimates]
    paths = [folder / f"{case.poses}_{seed}.txt" for seed in range(VARIANTS + 1)]
    for seed, path in enumerate(paths):
        if not path.exists():
            np.savetxt(path, drive(case.poses, seed), fmt="%.9f")
    return [["tum", str(paths[0]), str(path)] for path in paths[1:]]


def seconds_of(command: list[str], environment: dict[str, str] | None = None) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True, env=environment)
    return time.perf_counter() - start


def run_evo(tool: str, arguments: list[str], folder: Path) -> tuple[float, dict[str, float]]:
    evo = str(Path(sys.executable).with_name(f"evo_{tool}"))
    environment = {**os.environ, "HOME": str(folder)}
    seconds_of([evo, "--help"], environment)  # Its first start writes settings and caches.
    result = folder / "evo.zip"
    command = [evo, *arguments, "--save_results", str(result), "--no_warnings"]
    seconds = seconds_of(command, environment)
    with zipfile.ZipFile(result) as archive:
        return seconds, json.loads(archive.read("stats.json"))


def report(name: str, folder: Path, with_evo: bool) -> bool:
    """Returns whether the answers agree."""
    case = CASES[name]
    tool, *flags = case.command.split()
    variants = [[*inputs, *flags] for inputs in inputs_of(case, folder)]
    commands = [[PROGRAM, tool, *variants[run % len(variants)]] for run in range(RUNS)]
    times = [seconds_of(command) for command in commands]
    median = statistics.median(times)
    alone = statistics.median(seconds_of([*command, "--threads", "1"]) for command in commands)
    # By GNU time, since a child of this process would start with Python's peak as its own.
    timed = subprocess.run(
        ["time", "-f", "%M", *commands[0], "--json"], capture_output=True, check=True
    )
    record = json.loads(timed.stdout)
    print(
        f"{name:11}{record['pairs']:8} pairs {median * 1e3:7.1f} ms (worst {max(times) * 1e3:.1f}, "
        f"one thread {alone * 1e3:.1f}) {int(timed.stderr.split()[-1]) * 1024 / 1e6:.0f} MB",
        end="",
        flush=True,
    )
    agree = True
    if with_evo and case.floor:
        seconds, stats = run_evo(tool, variants[0], folder)
        # KITTI's rotations are rounded, and only trajudge makes them orthonormal.
        tolerance = 1e-9 if case.poses else 1e-4
        agree = all(abs(record["stats"][k] - v) <= tolerance * (v + 1e-3) for k, v in stats.items())
        verdict = "" if seconds / median >= case.floor else ", MISSED"
        print(
            f"; evo {seconds:.2f} s: {seconds / median:.0f}x (floor {case.floor}x{verdict})", end=""
        )
    print("" if agree else "; THE ANSWERS DIFFER")
    return agree


def main() -> None:
    names = [word for word in sys.argv[1:] if word != "--without-evo"] or list(CASES)
    if not set(names) <= set(CASES):
        sys.exit(f"choose among: {' '.join(CASES)}")
    if not KITTI.is_dir():
        print(f"Skipping the cases on KITTI 00, which is not in {KITTI}")
        names = [name for name in names if CASES[name].poses]
    with tempfile.TemporaryDirectory() as folder:
        agreed = [report(name, Path(folder), "--without-evo" not in sys.argv) for name in names]
    sys.exit(not all(agreed))


if __name__ == "__main__":
    main()
