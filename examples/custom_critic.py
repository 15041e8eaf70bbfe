"""A critic of one's own: go slowly near a person, and never come within half a metre."""

import numpy as np
from numpy.typing import ArrayLike

import trajudge


def keep_away(batch: trajudge.Rollouts) -> ArrayLike:
    distance = np.hypot(batch.x - 0.8, batch.y - 0.2).min(axis=1)
    return np.where(distance < 0.5, np.inf, batch.vx / distance)


room = trajudge.Map(np.zeros((60, 60)), resolution=0.05, origin=(-1.5, -1.5))
planner = trajudge.Planner(room, {"KeepAway.scale": 2}, critics={"KeepAway": keep_away})
print(planner.plan((0, 0, 0), (0, 0, 0), [(0, 0, 0), (1.4, 0, 0)], goal=(5, 0, 0), local=True))
