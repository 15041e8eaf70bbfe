"""The reference cases, through the real command."""

import json

import pytest
from conftest import SHARED

CASES = SHARED / "cases/ranker"
NAMES = sorted(str(file.parent.relative_to(CASES)) for file in CASES.rglob("expected.jsonl"))
MAP = "data/autoware/maps/latlon_only.osm"


def read_records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def assert_same_candidate(got, expected):
    assert got.get("invalid") == expected.get("invalid")
    assert got["score"] == pytest.approx(expected["score"], abs=5e-5)
    for key in expected.keys() & {"safety_penalty", "source_penalty", "quality_penalty"}:
        assert got[key] == pytest.approx(expected[key], abs=5e-4 if "quality" in key else 1e-9)
    assert got.get("metrics", {}).keys() == expected.get("metrics", {}).keys()
    for name, value in expected.get("metrics", {}).items():
        tolerance = 2e-3 if name == "SteeringConsistency" else 2e-4
        assert got["metrics"][name] == pytest.approx(value, abs=tolerance), name


def assert_same_by_position(records, expected_records):
    for got, expected in zip(records, expected_records, strict=True):
        ids = [candidate["id"] for candidate in expected["candidates"]]
        best = None if got["best_index"] is None else ids[got["best_index"]]
        assert (got["status"], best) == (expected["status"], expected["best"])
        assert got["stamp"] == pytest.approx(expected["stamp"], abs=1e-6)
        for pair in zip(got["candidates"], expected["candidates"], strict=True):
            assert_same_candidate(*pair)


def test_the_cases_are_found(shared):
    assert {"curve_80km", "defects/04_nan_wins"} <= set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_case(trajudge, name):
    case = CASES / name
    expected = read_records(case / "expected.jsonl")
    arguments = ["rank", case / "input.jsonl", "--params", case / "params.yaml"]
    if "refused" in expected[0]:
        assert "parameter" in trajudge.refusal(*arguments)
        return
    records = trajudge.records(*arguments)
    assert_same_by_position(records, expected)
    for got, wanted in zip(records, expected, strict=True):
        assert got["best"] == wanted["best"]
        assert [c["id"] for c in got["candidates"]] == [c["id"] for c in wanted["candidates"]]


@pytest.mark.parametrize("bag", ["bag_mcap", "bag_sqlite3"])
def test_a_bag_gives_the_result_of_its_twin(trajudge, shared, bag):
    case = CASES / "map_route"
    records = trajudge.records(
        "rank", case / bag, "--map", shared / MAP, "--params", case / "params.yaml"
    )
    assert_same_by_position(records, read_records(case / "expected.jsonl"))


def test_a_bag_with_autowares_own_map_and_parameters(trajudge, shared):
    case = CASES / "map_route"
    process = trajudge(
        *("rank", case / "bag_mcap", "--map", shared / MAP),
        *("--params", shared / "data/autoware/trajectory_ranker.param.yaml"),
        *("--set", "evaluation.enable=true"),
    )
    assert process.stderr == ""
    cycles = len(read_records(case / "expected.jsonl"))
    assert f"in {cycles} cycles" in process.stdout
    assert "from /planning/" in process.stdout
    assert "Metrics that separated nobody" in process.stdout
    assert "skipped" not in process.stdout


def test_a_wrong_map_is_refused(trajudge, shared):
    wrong = shared / "data/autoware/maps/cargo_transport.osm"
    message = trajudge.refusal("rank", CASES / "map_route/bag_mcap", "--map", wrong)
    assert "cargo_transport.osm" in message
    assert "lanelet" in message


def test_a_bag_without_candidates_is_refused(trajudge, shared):
    bag = min(path for path in (shared / "data/autoware/bags").iterdir() if path.suffix != ".md")
    message = trajudge.refusal("rank", bag)
    assert bag.name in message
    assert "CandidateTrajectories" in message
