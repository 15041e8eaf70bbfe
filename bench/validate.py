"""Times the validator beside commonroad-drivability-checker's batch calls, on one thread.

Each cycle has 1,024 candidates of 80 points and 30 moving cars on a scenario's road. Exits with 1
if the peer finds an offence that trajudge does not.
usage: validate.py [SCENARIO.xml...]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from support.drivability import Array, Checker, Json, first_times, object_poses

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build/bin/trajudge"
REAL = ROOT.parent / "shared/data/commonroad"
CANDIDATES, POINTS, OBJECTS, CYCLES = 1024, 80, 30, 4
FLOOR_US, FLOOR_RATIO = 5, 5
TIMES = np.arange(POINTS) / 10


def columns(**values: Array) -> Json:
    return {key: column.round(4).tolist() for key, column in values.items()}


def make_candidates(cycle: Json, random: np.random.Generator) -> list[Json]:
    """Along the route, each settling on another speed and offset."""
    line, ego = np.array(cycle["centerline"]) @ [1, 1j], cycle["ego"]
    arc = np.r_[0, np.cumsum(abs(np.diff(line)))]
    start = arc[abs(line - complex(ego["x"], ego["y"])).argmin()]
    top = min(12, (arc[-1] - start) / TIMES[-1])
    share = np.minimum(TIMES / 4, 1)
    ramp = share**2 * (3 - 2 * share)
    candidates = []
    for _ in range(CANDIDATES):
        v = ego["v"] + (random.uniform(0.1, 1) * top - ego["v"]) * ramp
        along = start + np.cumsum(v) / 10
        offset = random.uniform(-4, 1) * ramp
        normal = 1j * (np.interp(along + 3, arc, line) - np.interp(along - 3, arc, line))
        path = np.interp(along, arc, line) + offset * normal / abs(normal)
        candidates.append(
            columns(t=TIMES, x=path.real, y=path.imag, yaw=np.angle(np.gradient(path)), v=v)
        )
    return candidates


def make_objects(cycle: Json) -> list[Json]:
    """The recorded cars, and then copies of them that are a second ahead."""
    cars = [entry for entry in cycle["objects"] if len(entry["paths"][0]["x"]) > 1]
    objects = []
    for index in range(OBJECTS):
        lead, car = divmod(index, len(cars))
        x, y, yaw = object_poses(cars[car], POINTS + 10 * lead)[10 * lead :].T
        objects.append({**cars[car], "paths": [{"dt": 0.1, **columns(x=x, y=y, yaw=yaw)}]})
    return objects


def write_cycles(source: list[str], log: Path) -> list[Json]:
    subprocess.run([PROGRAM, *source, "--log", log], capture_output=True, check=True)
    with log.open() as file:
        first = json.loads(file.readline())
    random = np.random.default_rng(0)
    scene = {**first, "objects": make_objects(first)}
    cycles = [{**scene, "candidates": make_candidates(first, random)} for _ in range(CYCLES)]
    log.write_text("".join(json.dumps(cycle) + "\n" for cycle in cycles) * 3)
    return cycles


def validate(log: Path, *options: str) -> tuple[list[Json], float, float]:
    """The records, and the median and worst time for a candidate after the first cycle."""
    command = [str(PROGRAM), "rank", str(log), "--json", "--timing", "--threads", "1", *options]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    records = [json.loads(line) for line in lines]
    times = [record["compute_us"] / len(record["candidates"]) for record in records[1:]]
    return records, statistics.median(times), max(times)


def variations(cycle: Json) -> dict[str, list[Json]]:
    """Logs of other shapes, which have no floor."""
    random = np.random.default_rng(1)
    plans, cars = cycle["candidates"], cycle["objects"]

    def shortened(plan: Json, points: int) -> Json:
        return {key: column[:points] for key, column in plan.items()}

    def moved_off(car: Json) -> Json:
        [path] = car["paths"]
        shift = random.uniform(30, 100) * np.exp(1j * random.uniform(-np.pi, np.pi))
        moved = columns(x=np.add(path["x"], shift.real), y=np.add(path["y"], shift.imag))
        return {**car, "paths": [path | moved]}

    def as_polygon(car: Json) -> Json:
        ring = np.exp(2j * np.pi * np.arange(16) / 16) * random.uniform(0.45, 0.55, 16)
        outline = np.c_[car["length"] * ring.real, car["width"] * ring.imag]
        return {"polygon": outline.tolist(), "paths": car["paths"]}

    ragged = [shortened(plan, int(random.integers(10, POINTS + 1))) for plan in plans]
    crowd = cars + [moved_off(cars[index % OBJECTS]) for index in range(OBJECTS, 200)]
    return {
        "8 candidates": [{**cycle, "candidates": plans[i : i + 8]} for i in range(0, 400, 8)],
        "10 to 80 points": [{**cycle, "candidates": ragged}] * 6,
        "200 cars": [{**cycle, "objects": crowd}] * 6,
        "polygons of 16 vertices": [{**cycle, "objects": list(map(as_polygon, cars))}] * 6,
    }


def fastest_us(checkers: list[Checker], query: Callable[[Checker, str], object]) -> float:
    def time_us(checker: Checker, method: str) -> float:
        start = time.perf_counter()
        query(checker, method)
        return (time.perf_counter() - start) * 1e6 / CANDIDATES

    return min(
        statistics.median(time_us(checker, method) for checker in checkers)
        for method in ("grid", "fcl", "box2d")
    )


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def run(source: list[str], log: Path, floor_us: float) -> None:
    cycles = write_cycles(source, log)
    records, median, worst = validate(log)
    _, same_work, _ = validate(log, "--set", "validator.checks=[collision, off_road]")
    checkers = [Checker(cycle, cycle["drivable"], margin=-0.005) for cycle in cycles]
    for record, checker in zip(records, checkers, strict=False):
        for check, steps in (
            ("collision", checker.collisions()),
            ("off_road", checker.departures()),
        ):
            pairs = zip(first_times(record, check), steps, strict=True)
            if any(step >= 0 and (ours is None or ours > step / 10) for ours, step in pairs):
                sys.exit(f"the peer found a {check} that trajudge did not")
    peer = fastest_us(checkers, Checker.collisions) + fastest_us(checkers, Checker.departures)
    print(Path(source[1]).stem if source[1:] else "the demo's generated road")
    print(f"  five checks: {median:.2f} us a candidate, worst {worst:.2f};", end=" ")
    print(f"floor {floor_us:.1f} (a recorded figure, scaled): {verdict(median <= floor_us)}")
    print(f"  collision and off_road: {same_work:.2f} us; the peer {peer:.1f} us;", end=" ")
    print(
        f"{peer / same_work:.1f}x, floor {FLOOR_RATIO}x: {verdict(peer / same_work >= FLOOR_RATIO)}"
    )
    for name, varied in variations(cycles[0]).items():
        log.write_text("".join(json.dumps(cycle) + "\n" for cycle in varied))
        _, median, worst = validate(log)
        print(f"  five checks, {name}: {median:.2f} us, worst {worst:.2f}")


def main() -> None:
    real = [REAL / f"USA_{name}_T-1.xml" for name in ("US101-4_1", "Lanker-1_1")]
    files = sys.argv[1:] or [str(path) for path in real if path.exists()]
    sources = [["simulate", file, "--duration", "0.1"] for file in files] or [["demo"]]
    scale = float(subprocess.check_output([PROGRAM.with_name("bench_validate")]))
    with tempfile.TemporaryDirectory() as folder:
        for source in sources:
            run(source, Path(folder, "cycles.jsonl"), FLOOR_US * scale)


if __name__ == "__main__":
    main()
