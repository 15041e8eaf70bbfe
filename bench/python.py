"""Each call from Python beside the same call in C++. Usage: python.py [CASE...]"""

import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import trajudge

Call = Callable[[], float]
Case = tuple[dict[str, Any], Call]

CPP = Path("build/bin/bench_python")
MOST_OVERHEAD_US = 20
MOST_RATIO = 1.2
RANDOM = np.random.default_rng(1)


def plans(count: int) -> dict[str, Any]:
    t = 0.1 * np.arange(80)
    acceleration, offset = RANDOM.uniform((-1.2, -3.5), (1, 3.5), (count, 2)).T[:, :, None]
    y = offset * (1 - np.cos(np.minimum(t, 4) * np.pi / 4)) / 2
    v = 10 + acceleration * t
    yaw = np.arctan2(np.gradient(y, 0.1, axis=1), v)
    return {"t": t, "x": 10 * t + acceleration * t**2 / 2, "y": y, "yaw": yaw, "v": v}


def rank(count: int) -> Case:
    arrays = plans(count)
    ranker = trajudge.Ranker({"evaluation.enable": True})
    ranker.set_centerline([(i - 10, 0) for i in range(200)])
    names = [f"DiffusionPlanner_{i}" for i in range(count)]
    inputs: dict[str, Any] = arrays | {"risk": np.zeros(count, int), "generator": names, "stamp": 0}
    return arrays, lambda: ranker.rank(**inputs, ego=(0, 0, 0, 10)).scores[1]


def validate(count: int) -> Case:
    arrays = plans(count)
    validator = trajudge.Validator()
    cars = [trajudge.Object("car", (30 + 20 * i, 4, 0), length=4, width=2) for i in range(4)]
    return arrays, lambda: validator.validate(**arrays, ego=(0, 0, 0, 10), objects=cars).risk[1]


def plan(samples: int) -> Case:
    room = trajudge.Map(np.zeros((60, 60)), 0.05, (-1.5, -1.5), holds_costs=True)
    planner = trajudge.Planner(room, {"vx_samples": samples, "vtheta_samples": samples})
    zero, path, goal = np.zeros(3), np.array([(0, 0, 0), (1.4, 0.3, 0)]), np.array([5.0, 0, 0])
    arrays = {"samples": np.array([samples], float)}
    return arrays, lambda: planner.plan(zero, zero, path, goal=goal, now=0, local=True).twist[0]


def episodes(count: int) -> Case:
    t = np.arange(count) / 20
    command = np.column_stack([0.1 * np.sin(4 * t) * (t % 600 < 10), 0 * t, 0 * t])
    arrays = {"t": t, "command": command}
    return arrays, lambda: len(trajudge.find_episodes(t, command=command).episodes)


def ape(count: int) -> Case:
    turns = RANDOM.normal(size=(count, 4))
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    path = RANDOM.normal(size=(count, 3)).cumsum(axis=0)
    reference = np.column_stack([1.7e9 + np.arange(count) / 30, path, turns])
    estimate = reference + RANDOM.normal(0, 0.01, (count, 8)) * [0, 1, 1, 1, 0, 0, 0, 0]
    arrays = {"reference": reference, "estimate": estimate}
    return arrays, lambda: trajudge.ape(reference, estimate, align=True).stats["rmse"]


def smooth(frames: int) -> Case:
    t, q = np.arange(frames) / 100, RANDOM.normal(0, 0.01, (frames, 29)).cumsum(axis=0)
    return {"t": t, "q": q}, lambda: trajudge.smooth(t, q, cutoff=5).cost


SIZES: dict[Callable[[int], Case], tuple[int, int, str]] = {
    rank: (8, 8192, "candidates"),
    validate: (8, 8192, "candidates"),
    plan: (5, 200, "samples an axis"),
    episodes: (100, 1_000_000, "commands"),
    ape: (20, 100_000, "poses"),
    smooth: (20, 100_000, "frames"),
}


def median_us(call: Call) -> float:
    times: list[float] = []
    end = time.perf_counter() + 0.25
    while time.perf_counter() < end or len(times) < 8:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times[3:])


def compare(case: Callable[[int], Case], size: int) -> tuple[float, float]:
    arrays, call = case(size)
    with tempfile.TemporaryDirectory() as folder:
        for name, values in arrays.items():
            values.tofile(Path(folder, name))
        printed = subprocess.check_output([CPP, case.__name__, folder])
    cpp_us, answer = map(float, printed.split())
    if not math.isclose(call(), answer, rel_tol=1e-9):
        sys.exit(f"{case.__name__}: Python and C++ differ")
    return cpp_us, median_us(call)


def main(names: list[str]) -> None:
    print(f"{'':<32}{'C++ µs':>10}{'Python µs':>12}")
    for case, (small, large, unit) in SIZES.items():
        if names and case.__name__ not in names:
            continue
        for size in (small, large):
            cpp, python = compare(case, size)
            if size == small:
                gap, met = f"{python - cpp:+.1f} µs", python - cpp < MOST_OVERHEAD_US
            else:
                gap, met = f"{python / cpp - 1:+.0%}", python / cpp <= MOST_RATIO
            title = f"{case.__name__}, {size:,} {unit}"
            print(f"{title:<32}{cpp:>10.1f}{python:>12.1f}{gap:>11} {'met' if met else 'MISSED'}")


if __name__ == "__main__":
    main(sys.argv[1:])
