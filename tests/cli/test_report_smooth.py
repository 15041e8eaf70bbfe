"""The page of smooth, in a real browser."""

import numpy as np
import pytest
from browser import HOSTILE, PHONE


def test_each_joint_is_shown_before_and_after_with_its_glitch(trajudge, reader, tmp_path):
    t = np.arange(400) / 100
    joints = np.c_[np.sin(t), np.cos(2 * t)] + np.random.default_rng(0).normal(size=(400, 2)) * 1e-3
    joints[250, 1] += 0.5
    name = HOSTILE.replace('"', "")
    header = f'time,calm,"{name}"'
    np.savetxt(tmp_path / "in.csv", np.c_[t, joints], delimiter=",", header=header, comments="")
    (record,) = trajudge.records(
        "smooth", "in.csv", "-o", "out.csv", "--cutoff", 5, "--report", "page.html"
    )
    reader.open(tmp_path / "page.html")
    assert f"in {name} at 2.50 s" in reader.text(".conclusion")
    assert int(reader.facts()["Suspected glitches"]) == record["glitches"] > 0
    assert "glitch" in reader.figure("Position").locator("figcaption").text_content()
    row = reader.rows("Before and after")[0]
    peak = record["joints"][1]["after"]["jerk"]["peak"]
    assert (row["joint"], float(row["jerk after"])) == (name, pytest.approx(peak, rel=1e-3))

    reader.page.get_by_label("Joint").select_option("calm")
    reader.settle()
    chart = reader.figure("Position")
    reader.point_at(chart, 1)
    frame = round(100 * float(chart.locator(".x-label .reading").text_content()))
    written = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)
    shown = [float(text) for text in chart.locator(".key .reading").all_text_contents()]
    assert shown == pytest.approx([joints[frame, 0], written[frame, 1]], abs=1e-4)
    reader.page.set_viewport_size(PHONE)
    reader.settle()
    assert reader.fits_its_width()
