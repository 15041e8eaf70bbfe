"""The ranker and the validator from Python."""

import pickle

import numpy as np
import pytest
from scenes import QUALITY, ranker_on_lane, speeding, straight_plans

import trajudge as tj


def test_the_safest_wins_and_the_result_says_why():
    plans = straight_plans() | {"risk": ["low_caution", tj.RiskLevel.safe, 3], "ids": "abc"}
    result = ranker_on_lane().rank(**plans)
    assert (result.status, result.best_index, result.best) == ("ok", 1, "b")
    assert result.risk.tolist() == [1, 0, 3]
    assert result.safety_penalty.tolist() == [0.1, 0, 1]
    assert (result.margin.over, result.margin.term) == (0, "safety")
    assert np.all(np.diff(result.metrics["TravelDistance"]) > 0)
    assert "'b' is best" in repr(result)


def test_arrays_give_the_scores_that_the_command_gives(trajudge, tmp_path):
    log = tmp_path / "drive.jsonl"
    tj.demo(log=log)
    records = trajudge.records("rank", log, "--set", "evaluation.enable=true")
    assert tj.rank(log, QUALITY).cycles == records

    ranker = tj.Ranker(QUALITY)
    for cycle, record in zip(tj.read_cycles(log), records, strict=True):
        ranker.set_centerline(cycle.centerline)
        ranker.set_road(cycle.road)
        result = ranker.rank(**cycle.inputs)
        assert (result.best, result.status) == (record["best"], record["status"])
        assert result.scores.tolist() == [one["score"] for one in record["candidates"]]


def test_without_a_stamp_each_call_stands_alone():
    ranker = ranker_on_lane()
    plans = straight_plans(offsets=[-1, 0, 1])
    first = ranker.rank(**plans).scores
    assert ranker.rank(**plans).scores.tolist() == first.tolist()
    for stamp in (0, 0.1, 0.2):
        later = ranker.rank(**plans, stamp=stamp).scores
    assert later.tolist() != first.tolist()


def test_candidates_may_differ_in_length():
    long, short = straight_plans([8]), straight_plans([12], points=50)
    rows = {key: [np.ravel(long[key]), np.ravel(short[key])] for key in ("t", "x", "y", "yaw", "v")}
    ranker = ranker_on_lane()
    alone = [ranker.rank(**plans).scores[0] for plans in (long, short)]
    assert ranker.rank(**long | rows).scores.tolist() == alone


def test_a_bad_candidate_is_marked_and_no_candidate_is_a_status():
    plans = straight_plans()
    plans["y"][2, 5] = np.nan
    result = ranker_on_lane().rank(**plans)
    assert (result.invalid, result.scores[2], result.risk[2]) == ({2: "not_finite"}, 0, -1)
    assert np.isnan(result.metrics["TravelDistance"][2])
    empty = ranker_on_lane().rank(**straight_plans([]))
    assert (empty.status, empty.best_index, empty.scores.shape) == ("no_candidate", None, (0,))


def test_a_result_outlives_the_next_call():
    ranker = ranker_on_lane()
    result = ranker.rank(**straight_plans())
    scores = result.scores.copy()
    ranker.rank(**straight_plans([1, 2, 3, 4]))
    del ranker
    assert result.scores.tolist() == scores.tolist()


def test_parameters_come_from_files_and_from_nested_dictionaries(tmp_path):
    file = tmp_path / "ranker.yaml"
    file.write_text(
        "/**:\n  ros__parameters:\n    safety: {scale: 7.0}\n    source: {scale: 2.0}\n"
    )
    nested = {"/**": {"ros__parameters": {"source": {"scale": np.float32(3)}}}}
    parameters = tj.Ranker([file, nested, {"evaluation.scale": 1e-7}]).parameters
    assert [parameters[f"{term}.scale"] for term in ("safety", "source")] == [7, 3]
    assert parameters["evaluation.scale"] == 1e-7
    assert tj.read_parameters(str(file)) == {"safety.scale": 7, "source.scale": 2}


def test_candidates_without_a_risk_are_validated():
    plans = straight_plans([2, 10]) | {"risk": None, "ego": None}
    assert tj.Ranker().rank(**plans).status == "unchecked"

    parked = tj.Object("parked", (45, 0, 0), length=4, width=2)
    result = tj.Ranker().rank(**plans, objects=[parked])
    assert (result.status, result.best_index) == ("ok", 0)
    hit = next(one for one in result.validation.findings_of(1) if one.check == "collision")
    assert hit.object == "parked"
    assert hit.time == pytest.approx((43 - 3.79) / 10, abs=0.01)


def test_the_validator_knows_the_road_and_says_what_it_could_not_check():
    validator = tj.Validator()
    plans = straight_plans([10, 10], offsets=[0, 5]) | {"ego": None}
    assert "off_road" in validator.validate(**plans).not_run
    validator.set_road([[(-10, -2), (200, -2), (200, 2), (-10, 2)]])
    result = validator.validate(**plans, objects=[{"id": "far", "path": (0, 90, 0), "radius": 1}])
    assert [(one.candidate, one.check) for one in result.findings] == [(1, "off_road")]
    assert result.collisions_checked


def test_a_metric_in_python_is_called_once_with_the_whole_batch():
    seen = []

    def recording(samples):
        seen.append(samples)
        return speeding(samples)

    plans = straight_plans(np.linspace(8, 14, 3001))
    plans["x"] += 1e5
    plans["x"][0, 0] = np.nan
    parameters = {"evaluation.speeding.maximum": 4, "evaluation.lateral_deviation.enable": False}
    ranker = tj.Ranker(parameters, metrics={"Speeding": recording}, threads=2)
    result = ranker.rank(**plans | {"ego": (1e5, 0, 0, 10)})
    (samples,) = seen
    assert samples.index.tolist() == list(range(1, 3001))
    assert samples.x == pytest.approx(1e5 + samples.v * samples.t, abs=1e-4)
    expected = 1 - np.clip((plans["v"][1:, 0] - 10) / 4, 0, 1)
    assert result.metrics["Speeding"][1:] == pytest.approx(expected, abs=1e-6)
    assert "TravelDistance" in result.metrics


def test_a_check_in_python_gives_findings():
    wall = tj.Check(lambda points: points.x, limit=70, risk="fatal", unit="m")
    result = tj.Validator(checks={"wall": wall}).validate(**straight_plans([6, 10]))
    (finding,) = [one for one in result.findings if one.check == "wall"]
    assert (finding.candidate, finding.risk, finding.unit) == (1, tj.RiskLevel.fatal, "m")
    assert (finding.time, finding.value, finding.limit) == pytest.approx((7.1, 79, 70))


def test_a_metric_in_python_works_on_a_log():
    result = tj.demo(metrics={"Speeding": speeding})
    assert "Speeding" in result.cycles[0]["candidates"][0]["metrics"]


def test_the_fault_of_a_metric_reaches_the_caller_and_the_ranker_goes_on():
    faults = [KeyError("mine")]

    def failing(samples):
        if faults:
            raise faults.pop()
        return samples.v

    ranker = ranker_on_lane(metrics={"Failing": failing})
    with pytest.raises(KeyError, match="mine"):
        ranker.rank(**straight_plans())
    assert ranker.rank(**straight_plans()).status == "ok"
    with pytest.raises(ValueError, match=r"result of <lambda> must have the shape \(3, 16\)"):
        ranker_on_lane(metrics={"Short": lambda samples: [1, 2]}).rank(**straight_plans())


def test_a_pickled_ranker_needs_no_file(tmp_path):
    file = tmp_path / "ranker.yaml"
    file.write_text("safety: {scale: 7.0}\n")
    ranker = ranker_on_lane(file, metrics={"Speeding": speeding})
    file.unlink()
    copy = pickle.loads(pickle.dumps(ranker))
    plans = straight_plans(offsets=[0.5, 0, 1]) | {"risk": [0, 1, 0]}
    assert copy.parameters == ranker.parameters
    assert copy.rank(**plans).scores.tolist() == ranker.rank(**plans).scores.tolist()
