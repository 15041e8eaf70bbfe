"""Ranks three plans with two built-in metrics and one of our own."""

import numpy as np
from numpy.typing import ArrayLike

import trajudge


def speeding(samples: trajudge.Samples) -> ArrayLike:
    """How far the speed is above 10 m/s at each sample."""
    return samples.v - 10


parameters = {
    "evaluation.plugin_names": ["TravelDistance", "LateralDeviation"],
    "evaluation.speeding.maximum": 5.0,
}
ranker = trajudge.Ranker(parameters, metrics={"Speeding": speeding})
ranker.set_centerline([(0, 0), (200, 0)])

t = 0.1 * np.arange(80)
v = np.outer([6, 10, 14], np.ones(80))
result = ranker.rank(
    t=t,
    x=v * t,
    y=0 * v,
    yaw=0 * v,
    v=v,
    ids=["slow", "lawful", "fast"],
    risk="safe",
    generator="DiffusionPlanner_0",
    ego=(0, 0, 0, 10),
)
print(result)
