"""The pages of ape, rpe, drift, nees, traj and res, in a real browser."""

import numpy as np
import pytest
from browser import HOSTILE, PHONE
from motion_logs import wagging_drive, write_lines
from poses import as_kitti, disturbed, save, unturned, wander

REPORT = ("--report", "page.html")
PATH = wander(np.arange(600) / 20)


@pytest.fixture
def judged(trajudge, reader, tmp_path):
    """Runs a command on tables with a report, opens it and returns the JSON records."""

    def run(command, tables, *flags):
        records = trajudge.records(command, *save(tmp_path, **tables), *flags, *REPORT)
        reader.open(tmp_path / "page.html")
        return records

    return run


@pytest.mark.parametrize("command", ["ape", "rpe"])
def test_statistics_equal_the_json(judged, reader, command):
    name = HOSTILE.replace("/", "")
    tables = {"ref": PATH, "good": disturbed(PATH, 1), name: disturbed(PATH, 2, noise=0.1)}
    records = judged(command, tables, "-a")
    rows = reader.rows("Statistics")
    assert [row["name"] for row in rows] == ["good", name]
    for row, record in zip(rows, records, strict=True):
        assert {key: float(row[key]) for key in record["stats"]} == pytest.approx(
            record["stats"], abs=1e-6
        )
    assert reader.text(".conclusion").startswith("Of 2 estimates, good has the lowest RMSE")
    reader.page.get_by_label("Estimate").select_option(index=1)
    reader.page.set_viewport_size(PHONE)
    reader.settle()
    assert reader.fits_its_width()
    assert reader.page.locator("img").count() == 0


def test_the_error_can_be_read_from_the_map_and_the_chart(judged, reader):
    t = np.arange(100.0)
    reference = unturned(np.c_[t, 10 * np.sin(t / 10)])
    estimate = reference.copy()
    estimate[40:60, 3] = 0.25
    judged("ape", {"ref": reference, "est": estimate})
    assert "The largest error is 0.25 m, at 40.0 s." in reader.text(".conclusion")
    reader.point_at(reader.figure("coloured by its error"), 50, 10 * np.sin(5))
    assert "Error (m): 0.25" in reader.text(".tip")
    assert reader.figure("Error (m)").locator("figcaption .reading").text_content() == "0.25"
    axes = reader.figure("Error along")
    reader.point_at(axes, 45)
    assert axes.locator(".key .reading").all_text_contents() == ["0", "0", "0.25"]


def test_a_long_run_is_thinned_and_keeps_its_one_outlier(judged, reader, tmp_path):
    reference = wander(np.arange(40_000) / 100)
    estimate = reference.copy()
    estimate[:, 1:4] += np.random.default_rng(0).normal(size=(40_000, 3)) * 0.01
    estimate[23_457, 1] += 3
    (record,) = judged("ape", {"ref": reference, "est": estimate})
    assert reader.page.get_by_text("Thinned").count() == 1
    section = reader.data()["sections"][0]
    (series,) = section["timeline"][0]["series"]
    assert len(series["y"]) <= 8000
    assert max(series["y"]) == pytest.approx(record["stats"]["max"], rel=1e-5)
    assert series["x"][np.argmax(series["y"])] == pytest.approx(234.57)
    assert max(section["map"]["layers"][1]["traces"][0]["values"]) == max(series["y"])


def test_a_path_in_a_cameras_frame_is_drawn_in_its_plane_over_frames(judged, reader):
    upright = PATH[:, [0, 1, 3, 2, 4, 5, 6, 7]]
    (record,) = judged(
        "drift",
        {"ref": as_kitti(upright), "est": as_kitti(disturbed(upright, 1))},
        "--lengths",
        "5,10",
    )
    assert reader.text(".map .y-label") == "z (m)"
    overall = reader.rows("Mean errors")[0]
    assert float(overall["translation (%)"]) == pytest.approx(
        record["stats"]["t_rel_percent"], abs=1e-6
    )


def test_nees_says_that_a_filter_is_overconfident(judged, reader):
    covariances = np.tile(1e-5 * np.eye(3)[np.triu_indices(3)], (len(PATH), 2))
    (record,) = judged("nees", {"ref": disturbed(PATH, 1), "est": np.c_[PATH, covariances]}, "-a")
    assert "overconfident" in reader.text(".conclusion")
    position = reader.rows("consistent filter")[0]
    assert float(position["mean"]) == pytest.approx(record["position"]["mean"], abs=1e-6)


def test_traj_shows_any_mix_of_trajectories(judged, reader):
    judged("traj", {"timed": PATH, "frames": as_kitti(PATH[:100]), "still": PATH[:1]})
    assert [row["poses"] for row in reader.rows("Summary")] == ["600", "100", "1"]
    assert reader.text(".side .x-label").startswith("frame")


def test_res_compares_saved_results(trajudge, reader, tmp_path):
    tables = save(tmp_path, ref=PATH, a=disturbed(PATH, 1, noise=0.1), b=disturbed(PATH, 2))
    records = trajudge.records("ape", *tables, "-a", "--save_results", "r.zip")
    trajudge("res", "r_a.zip", "r_b.zip", *REPORT)
    reader.open(tmp_path / "page.html")
    assert "b has the lowest RMSE" in reader.text(".conclusion")
    shown = [float(row["rmse"]) for row in reader.rows("Statistics")]
    assert shown == pytest.approx([record["stats"]["rmse"] for record in records], abs=1e-6)


def test_a_forgotten_name_does_not_cost_an_input(trajudge, tmp_path):
    tables = save(tmp_path, ref=PATH, a=PATH, b=PATH)
    before = (tmp_path / "ref").read_bytes()
    assert "ends in .html" in trajudge.refusal("ape", "--report", *tables)
    assert (tmp_path / "ref").read_bytes() == before


def test_long_names_leave_the_figures_in_sight_on_a_phone(trajudge, reader, tmp_path):
    names = [f"recordings_of_the_second_week_in_the_north_yard_{i}.jsonl" for i in range(2)]
    for name in names:
        write_lines(tmp_path / name, wagging_drive())
    trajudge("oscillation", *names, "--report", "page.html")
    page = reader.open(tmp_path / "page.html", PHONE)
    assert "In 2 logs, episodes is above 0." in reader.text(".conclusion")
    episodes = page.locator("th", has_text="episodes").bounding_box()
    assert episodes["x"] + episodes["width"] < PHONE["width"]
