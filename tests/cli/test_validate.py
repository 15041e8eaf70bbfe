import json

import pytest
from logs import candidate

VAN = {"id": "van", "length": 4, "width": 2, "paths": [{"x": [20.79], "y": [0], "yaw": [0]}]}
ROAD = [[[-10, -2], [100, -2], [100, 2], [-10, 2]]]


@pytest.fixture
def log(tmp_path):
    def write(*lines):
        base = {"stamp": 5, "candidates": [candidate("plan", risk=None)]}
        (tmp_path / "log").write_text("".join(json.dumps(base | line) + "\n" for line in lines))
        return "log"

    return write


def test_without_objects_a_cycle_is_unchecked(trajudge, log):
    path = log({}, {"objects": []}, {"objects": [VAN]})
    records = trajudge.records("rank", path)
    assert [record["status"] for record in records] == ["unchecked", "ok", "unsafe"]
    found = records[2]["candidates"][0]["findings"][0]
    assert (found["check"], found["object"], found["time"]) == (
        "collision",
        "van",
        pytest.approx(3),
    )
    assert "collision was not run in 1 cycle: no objects" in trajudge("rank", path).stdout


def test_a_given_risk_stands_unless_all_are_validated(trajudge, log):
    given = {"candidates": [candidate("plan", risk="low_caution")]}
    path = log(given | {"objects": [VAN]}, given | {"objects": []}, given)
    for flags, risks in [
        ([], ["low_caution"] * 3),
        (["--validate"], ["danger", "safe", "low_caution"]),
    ]:
        records = trajudge.records("rank", path, *flags)
        assert [record["candidates"][0]["risk"] for record in records] == risks


def test_a_road_holds_from_a_line_that_did_not_need_it(trajudge, log):
    aside = {"candidates": [candidate("plan", risk=None, y=[1.2] * 10)]}
    path = log(
        {"drivable": ROAD, "candidates": [candidate("plan")]}, aside, aside | {"drivable": []}
    )
    risks = [record["candidates"][0]["risk"] for record in trajudge.records("rank", path)]
    assert risks == ["safe", "low_caution", "safe"]


def test_the_most_confident_path_counts(trajudge, log):
    paths = [{"confidence": 0.3, "x": [15], "y": [0]}, {"confidence": 0.7, "x": [15], "y": [9]}]
    [record] = trajudge.records("rank", log({"objects": [{"radius": 1, "paths": paths}]}))
    assert record["candidates"][0]["findings"] == []


def test_an_object_without_a_shape_is_refused(trajudge, log):
    message = trajudge.refusal("rank", log({"objects": [{"paths": VAN["paths"]}]}))
    assert "log:1: object 0: needs exactly one shape" in message


def test_the_time_to_collision_metric_uses_shapes(trajudge, log):
    plans = [candidate("at_it"), candidate("past_it", y=[2.0] * 10)]
    path = log({"ego": {"x": 0, "y": 0, "yaw": 0}, "objects": [VAN], "candidates": plans})
    keys = ["enable=true", "plugin_names=[TimeToCollision]", "sampling_number=1"]
    [record] = trajudge.records("rank", path, *(f"--set=evaluation.{key}" for key in keys))
    values = [entry["metrics"]["TimeToCollision"] for entry in record["candidates"]]
    assert values == pytest.approx([0.5, 1])


def test_a_bag_gives_objects_and_its_map_the_road(trajudge, shared):
    bag, osm = (
        shared / "cases/ranker/map_route/bag_mcap",
        shared / "data/autoware/maps/latlon_only.osm",
    )
    for record in trajudge.records("rank", bag, "--map", osm, "--validate"):
        assert not {"collision", "off_road"} & set(record.get("not_run", []))
        assert all("findings" in entry for entry in record["candidates"])


def paths_of(*confidences):
    """The first is out of the way, and the second in it."""
    paths = [
        {"confidence": c, "x": [15], "y": [y]} for c, y in zip(confidences, (9, 0), strict=True)
    ]
    return {"objects": [{"radius": 1, "paths": paths}]}


@pytest.mark.parametrize(("confidences", "risk"), [((-2, -0.1), "danger"), ((None, None), "safe")])
def test_confidences_may_be_logarithms_or_absent(trajudge, log, confidences, risk):
    [record] = trajudge.records("rank", log(paths_of(*confidences)))
    assert record["candidates"][0]["risk"] == risk


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (paths_of(0.3, None), "object 0: paths: only some of them have a confidence"),
        (paths_of(float("nan"), 0.3), "only some of them have a confidence"),
        ({"drivable": ROAD, "drivable_speed_limits": [-5]}, "polygon 0 has the speed limit -5"),
        ({"drivable_speed_limits": [5]}, "log:1: drivable_speed_limits needs drivable"),
    ],
)
def test_a_scene_that_leaves_doubt_is_refused(trajudge, log, line, words):
    assert words in trajudge.refusal("rank", log(line))
