"""Hands a cycle of JSON Lines, with points 0.1 s apart, to commonroad-drivability-checker."""

from importlib import import_module
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

# They have no type annotations.
pycrcc = import_module("commonroad_dc.pycrcc")
queries = import_module("commonroad_dc.collision.trajectory_queries.trajectory_queries")
shapely = import_module("shapely")

Json = dict[str, Any]
Array = NDArray[np.float64]

# The default vehicle, in metres.
HALF_LENGTH, HALF_WIDTH, AXLE_TO_MIDDLE = 2.445, 0.948, 1.345


def vehicle_poses(candidate: Json) -> Array:
    x, y, yaw = (np.array(candidate[key]) for key in ("x", "y", "yaw"))
    return np.column_stack(
        [x + AXLE_TO_MIDDLE * np.cos(yaw), y + AXLE_TO_MIDDLE * np.sin(yaw), yaw]
    )


def object_poses(entry: Json, count: int) -> Array:
    """A path that ends early goes straight on."""
    poses = np.column_stack([entry["paths"][0][key] for key in ("x", "y", "yaw")])
    step = (poses[-1] - poses[-2]) * [1, 1, 0]
    beyond = np.arange(1, count - len(poses) + 1)[:, None]
    return np.vstack([poses, poses[-1] + beyond * step])[:count]


def track(poses: Array, half_length: float, half_width: float) -> object:
    boxes = pycrcc.TimeVariantCollisionObject(0)
    for x, y, yaw in poses:
        boxes.append_obstacle(pycrcc.RectOBB(half_length, half_width, yaw, x, y))
    return boxes


class Checker:
    """Each query gives a candidate's first offending point, or -1."""

    def __init__(self, cycle: Json, drivable: list[list[list[float]]], margin: float = 0) -> None:
        """`margin` is added all around the vehicle."""
        count = len(cycle["candidates"][0]["t"])
        self.candidates = [
            track(vehicle_poses(candidate), HALF_LENGTH + margin, HALF_WIDTH + margin)
            for candidate in cycle["candidates"]
        ]
        self.objects = [
            track(object_poses(entry, count), entry["length"] / 2, entry["width"] / 2)
            for entry in cycle["objects"]
        ]
        lanes = [shapely.Polygon(lane).buffer(0.025, join_style="mitre") for lane in drivable]
        road = shapely.union_all(lanes).buffer(-0.025, join_style="mitre").simplify(3e-4)
        self.border = pycrcc.ShapeGroup()
        for ring in shapely.get_rings(shapely.get_parts(road)):
            for start, end in pairwise(np.array(ring.coords)):
                (dx, dy), (x, y) = end - start, (start + end) / 2
                self.border.add_shape(
                    pycrcc.RectOBB(np.hypot(dx, dy) / 2, 1e-4, np.arctan2(dy, dx), x, y)
                )

    def collisions(self, method: str = "grid") -> list[int]:
        return list(
            queries.trajectories_collision_dynamic_obstacles(self.candidates, self.objects, method)
        )

    def departures(self, method: str = "grid") -> list[int]:
        return list(
            queries.trajectories_collision_static_obstacles(self.candidates, self.border, method)
        )


def first_times(record: Json, check: str) -> list[float | None]:
    """Of each candidate in a record of `trajudge rank`."""
    return [
        min((found["time"] for found in entry["findings"] if found["check"] == check), default=None)
        for entry in record["candidates"]
    ]
