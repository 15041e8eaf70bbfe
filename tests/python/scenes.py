"""Small inputs whose answers are plain to see."""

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


def dithering():
    t = np.arange(400) / 20
    return t, np.column_stack([0.1 * np.sin(6 * t), 0 * t, 0 * t])


def write_room(folder):
    """4 m by 3 m, with walls."""
    shades = np.pad(np.full((58, 78), 254, np.uint8), 1)
    (folder / "room.pgm").write_bytes(b"P5 80 60 255\n" + shades.tobytes())
    (folder / "room.yaml").write_text(
        "image: room.pgm\nresolution: 0.05\norigin: [0, 0, 0]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    return folder / "room.yaml"


def circle_and_estimate():
    """Two arrays in the layout of a TUM file."""
    t = 0.1 * np.arange(600)
    turn = 0.1 * t
    path = [10 * np.sin(turn), 10 - 10 * np.cos(turn), np.sin(t)]
    reference = np.column_stack([t, *path, 0 * t, 0 * t, np.sin(turn / 2), np.cos(turn / 2)])
    noise = np.random.default_rng(0).normal(0, 0.01, reference.shape)
    return reference, reference + noise * [0, 1, 1, 1, 0.1, 0.1, 0.1, 0.1] + [0.002, *[0] * 7]


def write_with_covariances(folder):
    reference, estimate = circle_and_estimate()
    variances = np.tile([1e-4, 0, 0, 1e-4, 0, 1e-4], (len(estimate), 2))
    np.savetxt(folder / "truth.txt", reference)
    np.savetxt(folder / "filter.txt", np.column_stack([estimate, variances]))
    return folder / "truth.txt", folder / "filter.txt"


def jittery_joints():
    t = np.arange(200) / 100
    noise = np.random.default_rng(0).normal(0, 0.01, (200, 2))
    return t, np.column_stack([np.sin(5 * t), np.cos(3 * t)]) + noise
