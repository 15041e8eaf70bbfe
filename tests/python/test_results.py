"""Every kind of result prints, pickles, becomes a DataFrame and plots."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scenes import (
    QUALITY,
    circle_and_estimate,
    dithering,
    jittery_joints,
    ranker_on_lane,
    straight_plans,
    write_room,
    write_with_covariances,
)

import trajudge as tj


def write_result(folder):
    tj.ape(*circle_and_estimate(), save_results=folder / "ape.zip")
    return folder / "ape.zip"


PARKED = [tj.Object("parked", (65, 0, 0), length=4, width=2)]
RESULTS = {
    "ranking": lambda _: ranker_on_lane().rank(
        **straight_plans() | {"risk": [0, 1, 0], "ids": ["slow", "$\\odd$", "fast"]}
    ),
    "validation": lambda _: tj.Validator().validate(**straight_plans(), objects=PARKED),
    "log": lambda _: tj.demo(),
    "episodes": lambda _: tj.find_episodes(dithering()[0], command=dithering()[1]),
    "plan": lambda folder: tj.Planner(write_room(folder)).plan(
        (1, 0.5, -1), (0.1, 0, 0), [(x, 1, 0) for x in np.arange(1, 3, 0.1)]
    ),
    "drive": lambda folder: tj.drive(write_room(folder), (1, 1, 2), (3, 2, 0)),
    "ape": lambda _: tj.ape(*circle_and_estimate()),
    "rpe": lambda _: tj.rpe(*(poses[:, 1:] for poses in circle_and_estimate())),
    "drift": lambda _: tj.drift(*circle_and_estimate(), lengths=[5, 10, 20]),
    "nees": lambda folder: tj.nees(*write_with_covariances(folder)),
    "poses": lambda _: tj.ape(*circle_and_estimate()).estimate,
    "traj": lambda _: tj.traj(circle_and_estimate()[1], ref=circle_and_estimate()[0]),
    "res": lambda folder: tj.res(write_result(folder)),
    "tune": lambda folder: tj.tune(write_drive(folder)),
    "compare": lambda folder: tj.compare(write_drive(folder), QUALITY),
    "smoothed": lambda _: tj.smooth(*jittery_joints()),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result(kind, tmp_path):
    result = RESULTS[kind](tmp_path)
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result)
    assert " object at " not in repr(result)
    assert len(result.to_dataframe()) > 0
    pd.testing.assert_frame_equal(copy.to_dataframe(), result.to_dataframe())

    figure = Figure(layout="constrained")
    axes = copy.plot(figure.subplots())
    assert axes.has_data()
    assert axes.get_xlabel()
    figure.savefig(tmp_path / f"{kind}.png", dpi=60)


def test_episodes_come_back_from_a_pickle_that_holds_only_the_printout():
    result = RESULTS["episodes"](None)
    stored = object.__new__(tj.Oscillation)
    vars(stored).update({name: getattr(result, name) for name in ("_record", "_text", "_steps")})
    opened = pickle.loads(pickle.dumps(stored))
    assert opened == result
    assert opened.episodes == result.episodes
    assert opened.plot(Figure().subplots()).has_data()


def write_drive(folder):
    tj.demo(log=folder / "drive.jsonl")
    return folder / "drive.jsonl"


REPORTS = {
    "rank": lambda folder, **page: tj.rank(write_drive(folder), **page),
    "drive": lambda folder, **page: tj.drive(write_room(folder), (1, 1, 0), (2, 1, 0), **page),
    "ape": lambda folder, **page: tj.ape(*circle_and_estimate(), **page),
    "drift": lambda folder, **page: tj.drift(*circle_and_estimate(), lengths=[5], **page),
    "demo": lambda folder, **page: tj.demo(**page),
    "compare": lambda folder, **page: tj.compare(write_drive(folder), QUALITY, **page),
    "tune": lambda folder, **page: tj.tune(write_drive(folder), **page),
    "smooth": lambda folder, **page: tj.smooth(*jittery_joints(), max_velocity=4, **page),
    "traj": lambda folder, **page: tj.traj(*circle_and_estimate(), **page),
    "res": lambda folder, **page: tj.res(write_result(folder), **page),
}


@pytest.mark.parametrize("kind", REPORTS)
def test_a_report_is_a_whole_page(kind, tmp_path):
    result = REPORTS[kind](tmp_path, report=tmp_path / "page.html")
    assert repr(result) == repr(REPORTS[kind](tmp_path))
    assert (tmp_path / "page.html").read_text().rstrip().endswith("</html>")


def test_a_report_never_replaces_an_input(tmp_path):
    truth, estimate = write_with_covariances(tmp_path)
    before = truth.read_bytes()
    with pytest.raises(tj.Error, match=r"truth\.txt"):
        tj.ape(truth, estimate, report=truth)
    assert truth.read_bytes() == before
