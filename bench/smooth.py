"""Times smoothing on one thread, beside SciPy and Ceres. Exits with 1 if their answers differ.

usage: smooth.py [logs|joints|base|more|command|ceres]...
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solveh_banded

Array = NDArray[np.float64]
PROGRAMS = Path(__file__).resolve().parents[1] / "build/bin"
RATE, CUTOFF, JOINTS, SIZES = 100, 5, 29, (1_000, 100_000)
SOPHUS_RECORDED_NS = 180


def motion(frames: int, poses: bool = False) -> Array:
    """Time, then noisy sines of about 1 Hz, as joints or as the poses of a walk."""
    random = np.random.default_rng(frames)
    t = np.arange(frames)[:, None] / RATE
    width = 6 if poses else JOINTS
    values = np.sin(random.uniform(3, 8, width) * t + random.uniform(0, 6, width))
    values += random.normal(0, 0.01, values.shape)
    if poses:
        q = np.hstack([0.15 * values[:, 3:], np.ones_like(t)])
        values = np.hstack([0.2 * values[:, :3] + t, q / np.linalg.norm(q, axis=1)[:, None]])
    return np.hstack([t, values])


def run(folder: Path, program: str, case: str, table: Array) -> tuple[list[float], Array]:
    """The times that a program prints, in ms, and its answer."""
    np.save(folder / "in.npy", table)
    np.save(folder / "out.npy", np.empty(0))
    words = subprocess.check_output([PROGRAMS / program, case, "in.npy", "out.npy"], cwd=folder)
    return [float(word) / 1000 for word in words.split()], np.load(folder / "out.npy")


def scipy_solve(y: Array) -> Array:
    weight = (2 * np.sin(np.pi * CUTOFF / RATE)) ** -6
    factors = [-1, 3, -3, 1]
    band = np.zeros((4, len(y)), order="F")
    band[0] = 1
    for below in range(4):
        for i in range(4 - below):
            band[below, i : len(y) - 3 + i] += weight * factors[i] * factors[i + below]
    return np.asarray(solveh_banded(band, y, lower=True, overwrite_ab=True, check_finite=False))


def show(job: str, ours: list[float], peer: str = "", peer_time: float = 0, floor: int = 0) -> None:
    line = f"{job:<44} {ours[0]:10.4g} (worst {ours[1]:.4g})"
    if peer:
        line += f"  {peer} {peer_time:.4g}: {peer_time / ours[0]:.1f}x"
    if floor:
        line += f", floor {floor}x {'met' if peer_time >= floor * ours[0] else 'MISSED'}"
    print(line, flush=True)


def check_same(ours: Array, theirs: Array) -> None:
    if not np.abs(ours - theirs).max() < 1e-6:
        sys.exit(f"the answers differ by {np.abs(ours - theirs).max():.3g}")


def logs(_: Path) -> None:
    for case, job, floor in (("log", "one at a time", 2), ("logs", "in a batch", 8)):
        times = list(map(float, subprocess.check_output([PROGRAMS / "bench_smooth", case]).split()))
        peer = "against a recorded figure, Sophus"
        show(f"SE(3) log and Jacobian {job}, ns", times, peer, SOPHUS_RECORDED_NS * times[2], floor)


def joints(folder: Path) -> None:
    for frames in SIZES:
        table = motion(frames)
        inputs = [np.asfortranarray(sign * table[:, 1:]) for sign in (1, -1)]
        times = []
        for call in range(7 + 200_000 // frames):
            start = time.perf_counter()
            scipy_solve(inputs[call % 2])
            times.append(1000 * (time.perf_counter() - start))
        ours, answer = run(folder, "bench_smooth", "joints", table)
        check_same(answer, scipy_solve(inputs[0]))
        show(f"{JOINTS} joints, {frames:,} frames, ms", ours, "SciPy", float(np.median(times)), 5)
        table[:, 0] += np.random.default_rng(1).uniform(0, 0.3 / RATE, frames)
        show("  with uneven stamps", run(folder, "bench_smooth", "joints", table)[0])


def base(folder: Path) -> None:
    for frames in (1_000, 10_000, 100_000):
        ours = run(folder, "bench_smooth", "base3", motion(frames, poses=True))[0]
        show(f"base, order 3, {frames:,} frames, ms", ours)


def ceres(folder: Path) -> None:
    for case, job in (("base1", "base, order 1"), ("base3", "base, order 3"), ("joints", "joints")):
        for frames in SIZES:
            table = motion(frames, poses=case != "joints")
            ours, answer = run(folder, "bench_smooth", case, table)
            runs = [
                run(folder, "bench_ceres_smooth", case, table) for _ in range(1 + 4000 // frames)
            ]
            check_same(answer, runs[0][1])
            peer_time = float(np.median([times[0] for times, _ in runs]))
            show(
                f"{job}, {frames:,} frames, ms",
                ours,
                "Ceres",
                peer_time,
                0 if case == "joints" else 4,
            )


def more(folder: Path) -> None:
    for case, job in (("automatic", "automatic strength"), ("limits", "every joint at limits")):
        for frames in (1_000, 10_000, 100_000):
            show(
                f"{job}, {frames:,} frames, ms",
                run(folder, "bench_smooth", case, motion(frames))[0],
            )
    show("streaming, lag 20, one frame, ms", run(folder, "bench_smooth", "stream", motion(1000))[0])


def command(folder: Path) -> None:
    header = ",".join(["t", *(f"j{j}" for j in range(JOINTS))])
    np.savetxt(folder / "in.csv", motion(SIZES[-1]), "%.6f", ",", header=header, comments="")
    times = []
    for _ in range(5):
        start = time.perf_counter()
        words = ["smooth", "in.csv", "-o", "out.csv", "--threads", "1"]
        subprocess.check_output([str(PROGRAMS / "trajudge"), *words], cwd=folder)
        times.append(1000 * (time.perf_counter() - start))
    megabytes = (folder / "in.csv").stat().st_size / 1e6
    show(f"whole command, {megabytes:.0f} MB of CSV, ms", [float(np.median(times)), max(times)])


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (logs, joints, base, more, command, ceres)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](Path(scratch))
