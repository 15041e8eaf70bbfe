"""Candidates whose order is plain to see."""

import numpy as np

import trajudge as tj

QUALITY = {"evaluation.enable": True}
LANE = np.array([[-10.0, 0.0], [300.0, 0.0]])


def straight_plans(speeds=(6, 10, 14), offsets=0.0, points=80):
    """The arguments of Ranker.rank for plans along the x axis."""
    t = 0.1 * np.arange(points)
    v = np.repeat(np.array(speeds, float)[:, None], points, axis=1)
    y = np.zeros_like(v) + np.reshape(offsets, (-1, 1))
    return {
        "t": t,
        "x": v * t,
        "y": y,
        "yaw": np.zeros_like(v),
        "v": v,
        "risk": "safe",
        "generator": "DiffusionPlanner_0",
        "ego": (0, 0, 0, 10),
    }


def ranker_on_lane(parameters=QUALITY, **options):
    ranker = tj.Ranker(parameters, **options)
    ranker.set_centerline(LANE)
    return ranker


def speeding(samples):
    return samples.v - 10
