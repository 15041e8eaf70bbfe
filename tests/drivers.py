"""Logs of a driver who chooses by weights that the tuning is not told."""

import json

import numpy as np

HIDDEN = {
    "lateral_acceleration": 0.5,
    "longitudinal_jerk": 0.15,
    "travel_distance": 3.0,
    "lateral_deviation": 0.2,
    "steering_consistency": 0.03,
    "trajectory_consistency": 0.02,
}
QUALITY = ("--set", "evaluation.enable=true")
TIMES = np.arange(0, 5.01, 0.25)


def flags_for(weights):
    settings = (("--set", f"evaluation.{name}.weight={value}") for name, value in weights.items())
    return [*QUALITY, *(word for setting in settings for word in setting)]


def random_plan(random, name, start, speed):
    change, side, wobble = random.uniform([-1.5, -3, 0], [1.5, 3, 0.6])
    v = speed + change * TIMES + wobble * np.sin(2 * TIMES)
    x = start + speed * TIMES + change * TIMES**2 / 2 + wobble * (1 - np.cos(2 * TIMES)) / 2
    y = side * (1 - np.exp(-((TIMES / random.uniform(1, 4)) ** 2)))
    columns = {
        "t": TIMES,
        "x": x,
        "y": y,
        "yaw": np.arctan2(np.gradient(y), np.gradient(x)),
        "v": v,
    }
    risk = "safe" if random.random() < 0.85 else "high_caution"
    plan = {"id": name, "generator": "DiffusionPlanner_0", "risk": risk}
    return plan | {key: column.round(4).tolist() for key, column in columns.items()}


def random_cycles(seed, count=200, candidates=12):
    random = np.random.default_rng(seed)
    cycles = []
    for index in range(count):
        speed = random.uniform(9, 11)
        plans = [random_plan(random, f"plan {n}", index, speed) for n in range(candidates)]
        ego = {"x": index, "y": 0, "yaw": 0, "v": speed}
        cycles.append({"stamp": index / 10, "ego": ego, "candidates": plans})
    cycles[0]["centerline"] = [[-10, 0], [count + 200, 0]]
    return cycles


def write_cycles(path, cycles):
    path.write_text("".join(json.dumps(cycle) + "\n" for cycle in cycles))
    return path


def choices(trajudge, log, *flags):
    return [record["best_index"] for record in trajudge.records("rank", log, *flags)]


def follow(cycles, chosen):
    for cycle, index in zip(cycles, chosen, strict=True):
        cycle["driven"] = {key: cycle["candidates"][index][key] for key in "txy"}
    return cycles


def driven_log(trajudge, seed, weights=HIDDEN, count=200):
    cycles = random_cycles(seed, count)
    path = write_cycles(trajudge.folder / f"drive{seed}.jsonl", cycles)
    return write_cycles(path, follow(cycles, choices(trajudge, path, *flags_for(weights))))
