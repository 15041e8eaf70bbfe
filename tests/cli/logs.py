"""Small JSON Lines logs, made in a test."""

import json

LEARNED = "DiffusionPlanner_batch_0"
BACKUP = "MinimumRuleBasedPlanner_Go"


def candidate(name, generator=LEARNED, risk="safe", speed=5.0, **changes):
    """Drives along the x axis. A key that is given None is left out."""
    times = [0.5 * i for i in range(10)]
    fields = {
        "id": name,
        "generator": generator,
        "risk": risk,
        "t": times,
        "x": [speed * t for t in times],
        "y": [0.0] * 10,
        "yaw": [0.0] * 10,
        "v": [speed] * 10,
        **changes,
    }
    return {key: value for key, value in fields.items() if value is not None}


def write_log(path, cycles, ego=True, route=True):
    """`cycles` holds a list of candidates for each cycle."""
    with path.open("w") as file:
        for index, candidates in enumerate(cycles):
            line = {"stamp": 100 + index / 10, "candidates": candidates}
            if ego:
                line["ego"] = {"x": 0, "y": 0, "yaw": 0, "v": 5}
            if route and index == 0:
                line["centerline"] = [[-10, 0], [200, 0]]
            print(json.dumps(line), file=file)
    return path


def contest(risk):
    """A learned planner at that risk against a safe backup."""
    return [candidate("learned", risk=risk), candidate("backup", BACKUP)]
