"""Judges odometry that overestimates distances by 2 %, on one lap of a circle."""

import numpy as np

import trajudge

t = np.linspace(0, 62.7, 628, dtype=np.float64)
heading = 0.1 * t
positions = np.column_stack([10 * np.sin(heading), 10 - 10 * np.cos(heading), 0 * t])
quaternions = np.column_stack([0 * t, 0 * t, np.sin(heading / 2), np.cos(heading / 2)])
truth = trajudge.Poses(t, positions, quaternions)
odometry = trajudge.Poses(t + 0.003, 1.02 * positions, quaternions)

print(f"ATE: {trajudge.ape(truth, odometry, align=True).stats['rmse']:g} m")
print(f"RPE over 1 s: {trajudge.rpe(truth, odometry, 1, 's').stats['rmse']:g} m")
