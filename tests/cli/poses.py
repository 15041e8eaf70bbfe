"""Invented trajectories as rows of t x y z qx qy qz qw."""

import numpy as np
from scipy.spatial.transform import Rotation

EPOCH = 1.7e9


def wander(t, seed=0):
    """A smooth path that never repeats, at the times t."""
    rng = np.random.default_rng(seed)
    rates, phases = rng.uniform(0.1, 1.2, (2, 6, 3))
    waves = np.sin(np.multiply.outer(t, rates) + 20 * phases).sum(axis=-1)
    rotations = Rotation.from_euler("xyz", waves[:, 3:] * [0.2, 0.2, 1.0])
    return np.column_stack([EPOCH + t, waves[:, :3] * [3, 2, 0.5], rotations.as_quat()])


def disturbed(rows, seed, scale=1.0, noise=0.02):
    """The same path in another world frame, with noise."""
    rng = np.random.default_rng(seed)
    turn = Rotation.from_rotvec(rng.normal(size=3) * 0.3)
    positions = scale * turn.apply(rows[:, 1:4]) + rng.normal(size=3)
    positions += rng.normal(size=positions.shape) * noise
    wobble = Rotation.from_rotvec(rng.normal(size=positions.shape) * noise / 2)
    rotations = turn * Rotation.from_quat(rows[:, 4:]) * wobble
    return np.column_stack([rows[:, 0], positions, rotations.as_quat()])


def unturned(positions, stamps=None):
    """Rows with the identity for an orientation, one second apart."""
    positions = np.array(positions, dtype=float).reshape(len(positions), -1)
    rows = np.zeros((len(positions), 8))
    rows[:, 0] = np.arange(len(rows)) if stamps is None else stamps
    rows[:, 1 : 1 + positions.shape[1]] = positions
    rows[:, 7] = 1
    return rows


def as_kitti(rows):
    matrices = Rotation.from_quat(rows[:, 4:]).as_matrix()
    return np.concatenate([matrices, rows[:, 1:4, None]], axis=2).reshape(-1, 12)


def save(folder, **tables):
    """Writes each table to the file of its name, and returns the names."""
    for name, rows in tables.items():
        np.savetxt(folder / name, rows)
    return list(tables)
