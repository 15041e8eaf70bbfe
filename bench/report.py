"""Gives the cost of --report on long generated logs, the page's size and its time to open.

usage: report.py [ape | oscillation | rank]
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

PROGRAM = Path(__file__).resolve().parents[1] / "build/bin/trajudge"
# Views draw themselves in the frame after they get a size.
TIME_WHEN_DRAWN = """new Promise(resolve =>
    requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now()))))"""


def million_poses(folder: Path) -> list[str]:
    t = np.arange(1_000_000) / 200
    path = np.c_[200 * np.sin(t / 300), 150 * np.sin(t / 410), np.sin(t / 9)]
    turns = np.c_[0 * t, 0 * t, np.sin(t / 50), np.cos(t / 50)]
    noise = np.random.default_rng(0).normal(size=path.shape) * 0.02
    np.savetxt(folder / "reference.txt", np.c_[t, path, turns], fmt="%.6f")
    np.savetxt(folder / "estimate.txt", np.c_[t, path + noise, turns], fmt="%.6f")
    return ["reference.txt", "estimate.txt", "-a"]


def hour_of_odometry(folder: Path) -> list[str]:
    t = np.arange(360_000) / 100
    wz = np.where(t % 60 < 6, 0.8 * np.sign(np.sin(6 * t)), 0.05)
    vx = np.where(t % 60 < 6, 0, 0.3)
    yaw = np.cumsum(wz) / 100
    x, y = np.cumsum(vx * np.cos(yaw)) / 100, np.cumsum(vx * np.sin(yaw)) / 100
    rows = np.c_[t, x, y, yaw, vx, wz]
    np.savetxt(folder / "log.csv", rows, "%.5f", ",", header="t,x,y,yaw,vx,wz", comments="")
    return ["log.csv"]


def hour_of_cycles(folder: Path) -> list[str]:
    """Eight candidates of 20 points at 10 Hz. The first is in danger once a minute."""
    t = np.arange(20) * 0.4
    with (folder / "log.jsonl").open("w") as log:
        for cycle in range(36_000):
            candidates = [
                {
                    "id": f"plan {k}",
                    "generator": "DiffusionPlanner_batch_0",
                    "risk": "danger" if k == 0 and cycle % 600 > 580 else "safe",
                    "t": t.round(1).tolist(),
                    "x": (cycle + 10 * t).round(2).tolist(),
                    "y": (k * t / 20).round(2).tolist(),
                    "yaw": [k / 200] * len(t),
                    "v": [10] * len(t),
                }
                for k in range(8)
            ]
            ego = {"x": cycle, "y": 0, "yaw": 0, "v": 10}
            route = {} if cycle else {"centerline": [[-10, 0], [37_000, 0]]}
            print(
                json.dumps({"stamp": cycle / 10, "ego": ego, "candidates": candidates, **route}),
                file=log,
            )
    return ["log.jsonl", "--set", "evaluation.enable=true"]


def cost_of(arguments: list[str], folder: Path) -> str:
    command = ["time", "-f", "%U %S %M", str(PROGRAM), *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    user, system, kilobytes = map(float, run.stderr.split()[-3:])
    return f"{user + system:.2f} s, {kilobytes * 1024 / 1e6:.0f} MB"


def measure(arguments: list[str], folder: Path, browser: Browser) -> None:
    without = cost_of(arguments, folder)
    with_report = cost_of([*arguments, "--report", "page.html"], folder)
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto((folder / "page.html").as_uri())
    seconds = page.evaluate(TIME_WHEN_DRAWN) / 1000
    page.close()
    megabytes = (folder / "page.html").stat().st_size / 1e6
    print(f"{arguments[0]}: {without} without a report; {with_report} with one")
    print(f"  the page has {megabytes:.1f} MB and is drawn after {seconds:.2f} s")


def main(names: list[str]) -> None:
    logs = {"ape": million_poses, "oscillation": hour_of_odometry, "rank": hour_of_cycles}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in names or logs:
            measure([name, *logs[name](Path(folder))], Path(folder), browser)


if __name__ == "__main__":
    main(sys.argv[1:])
