"""How messages become cycles, and how scored cycles are written."""

import json
import math
import re

import pytest
from bag_writing import CANDIDATES, SECOND, Autoware, write_mcap
from mcap.reader import make_reader
from rosbags.highlevel import AnyReader

MS = SECOND // 1000
T = 100 * SECOND
QUALITY = ("--set", "evaluation.enable=true")
autoware = Autoware()


@pytest.fixture
def rank(trajudge, tmp_path):
    """Returns the records and the warnings for a bag of these messages."""

    def run(messages, *options):
        process = trajudge("rank", write_mcap(tmp_path / "bag", messages), "--json", *options)
        return [json.loads(line) for line in process.stdout.splitlines()], process.stderr

    return run


def risks(records):
    return [[candidate["risk"] for candidate in record["candidates"]] for record in records]


def test_stamps_and_ids(rank):
    plans = [(T - 5 * MS, 1), (T - 2 * MS, 2), (T - 5 * MS, 1)]
    records, _ = rank([autoware.candidates(T, plans), autoware.candidates(T + SECOND, [])])
    assert [record["stamp"] for record in records] == [99.998, 101]
    ids = [candidate["id"] for candidate in records[0]["candidates"]]
    assert ids == ["DiffusionPlanner_1#1", "DiffusionPlanner_2", "DiffusionPlanner_1#2"]


def test_reports_reach_one_second_each_way(rank):
    records, _ = rank(
        [
            autoware.reports(T - SECOND - 1, [(T, 1, 0)]),
            autoware.reports(T - SECOND, [(T, 2, 1)]),
            autoware.candidates(T, [(T, generator) for generator in range(1, 6)]),
            autoware.reports(T + MS, [(T + 1, 5, 0)]),
            autoware.reports(T + SECOND, [(T, 3, 2)]),
            autoware.reports(T + SECOND + 1, [(T, 4, 0)]),
        ]
    )
    reported = [
        None if "findings" in entry else entry["risk"] for entry in records[0]["candidates"]
    ]
    assert reported == [None, "low_caution", "high_caution", None, None]


def test_a_plan_in_several_cycles_takes_each_cycle_s_own_report(rank):
    messages = []
    for cycle in range(3):
        now = T + cycle * 100 * MS
        messages.append(autoware.candidates(now, [(T, 1), (now, 2)]))
        messages.append(autoware.reports(now + 80 * MS, [(T, 1, cycle), (now, 2, 0)]))
    first_risks = [cycle[0] for cycle in risks(rank(messages)[0])]
    assert first_risks == ["safe", "low_caution", "high_caution"]


def test_reports_of_one_generator_are_matched_in_order(rank):
    reports = autoware.reports(T, [(T, 1, 3), (T, 1, 1), (T, 1, 0)])
    records, _ = rank([autoware.candidates(T, [(T, 1)] * 3), reports])
    assert risks(records) == [["danger", "low_caution", "safe"]]
    survivors = autoware.candidates(T, [(T, 1)] * 2, "/node/output/validated_trajectories")
    assert risks(rank([survivors, reports])[0]) == [["low_caution", "safe"]]


@pytest.mark.parametrize(
    ("constants", "ok"), [("", 0), ("uint8 OK = 1;uint8 WARN = 2;uint8 ERROR = 3;", 1)]
)
def test_old_levels(rank, constants, ok):
    old = Autoware(old_levels=constants)
    plans = [(T, 1), (T, 2), (T, 3)]
    graded = [(*plan, ok + level) for level, plan in enumerate(plans)]
    records, warnings = rank([old.candidates(T, plans), old.reports(T, graded)])
    assert risks(records) == [["safe", "low_caution", "danger"]]
    assert "old bare level" in warnings


@pytest.mark.parametrize(
    ("odometry", "skipped", "warning"),
    [
        ({"time": T}, "no_route", ""),
        ({"time": T - SECOND}, "no_route", ""),
        ({"time": T - SECOND - 1}, "no_ego", ""),
        ({"time": T + 1}, "no_ego", ""),
        ({"time": T, "frame": "/map"}, "no_route", ""),
        ({"time": T, "frame": "odom"}, "no_ego", 'frame "odom"'),
        ({"time": T, "x": math.nan}, "no_ego", "NaN"),
    ],
)
def test_odometry(rank, odometry, skipped, warning):
    messages = [autoware.candidates(T, [(T, 1)]), autoware.odometry(**odometry)]
    records, warnings = rank(messages, *QUALITY)
    assert records[0]["quality_skipped"] == skipped
    assert warning in warnings


def test_topic_choice(trajudge, tmp_path, rank):
    names = ["/a", "/b", "/node/output/concatenated_trajectories", "/node/validated_trajectories"]
    messages = [autoware.candidates(T, [(i * SECOND, 1)], name) for i, name in enumerate(names)]
    assert rank(messages)[0][0]["stamp"] == 3
    assert rank(messages[:3])[0][0]["stamp"] == 2
    assert rank(messages, "--topic", "candidates=b")[0][0]["stamp"] == 1

    def refusal(messages, *options):
        return trajudge.refusal("rank", write_mcap(tmp_path / "bag", messages), *options)

    assert re.search(r"candidates=NAME:\s+/a .*\s+/b ", refusal(messages[:2]))
    assert "/c is not in the bag" in refusal(messages, "--topic", "candidates=/c")
    assert "has the type" in refusal(messages, "--topic", "odometry=/a")
    assert "no such role" in refusal(messages, "--topic", "odom=/a")
    wheels = [autoware.odometry(T, topic=name) for name in ("/wheel", "/lidar")]
    assert "has no candidates" in refusal(wheels)
    assert "--topic odometry=NAME" in refusal(messages + wheels)
    assert rank([*messages, *wheels, autoware.odometry(T)])[0]


def test_maps_and_routes(trajudge, shared, rank):
    bag = shared / "cases/ranker/map_route/bag_mcap"
    maps = shared / "data/autoware/maps"
    assert "add --map" in trajudge("rank", bag).stderr
    assert "mgrs_small.osm" in trajudge.refusal("rank", bag, "--map", maps / "mgrs_small.osm")

    options = ("--map", maps / "mgrs_small.osm", *QUALITY)
    assert "add --route" in rank(autoware.drive(1), *options)[1]
    route = shared / "data/autoware/routes/mgrs_small.route.yaml"
    assert "quality_skipped" not in rank(autoware.drive(1), *options, "--route", route)[0][0]


def read_back(path):
    """The messages as rosbags decodes them by the file's own definitions."""
    with path.open("rb") as stream:
        reader = make_reader(stream, validate_crcs=True)
        count = reader.get_summary().statistics.message_count
        assert len(list(reader.iter_messages())) == count
    with AnyReader([path]) as reader:
        return [reader.deserialize(data, topic.msgtype) for topic, _, data in reader.messages()]


@pytest.mark.parametrize("options", [{}, {"old_layout": True}, {"little_endian": False}])
def test_output_keeps_a_bag_s_candidates(tmp_path, rank, options):
    source = Autoware(**options)
    messages = [
        source.candidates(T + i, [(T + i, 3), (T, 2)][: i % 3], count=i * 37, frame="m" * (i % 9))
        for i in range(20)
    ]
    records, _ = rank(messages, "--output", "scored.mcap")
    written = read_back(tmp_path / "scored.mcap")
    for message, record, scored in zip(messages, records, written, strict=True):
        assert message.topic == CANDIDATES
        given = source.store.deserialize_cdr(message.data, message.type)
        assert repr(scored.generator_info) == repr(given.generator_info)
        pairs = zip(scored.scored_candidate_trajectories, given.candidate_trajectories, strict=True)
        for (out, original), ranked in zip(pairs, record["candidates"], strict=True):
            assert out.score == pytest.approx(ranked["score"])
            kept = out.candidate_trajectory
            for field in ("header", "generator_id", "points"):
                assert repr(getattr(kept, field)) == repr(getattr(original, field))
            command = 0 if source.old_layout else original.turn.command
            assert kept.turn_indicators_command.command == command


def test_output_keeps_the_extra_columns_of_json_lines(trajudge, tmp_path):
    bare = {"t": [0, 1.5], "x": [0, 3], "y": [0, 4], "yaw": [0, 1], "v": [2, 2], "risk": "safe"}
    full = {**bare, "z": [5, 6], "a": [0, 0.5], "yaw_rate": [0, 0.25], "steer": [0, 0.125]}
    (tmp_path / "log").write_text(json.dumps({"stamp": 2.5, "candidates": [full, bare]}))
    trajudge("rank", "log", "--output", "scored.mcap")
    (message,) = read_back(tmp_path / "scored.mcap")
    ends = [out.candidate_trajectory.points[1] for out in message.scored_candidate_trajectories]
    assert [
        (p.pose.position.z, p.acceleration_mps2, p.heading_rate_rps, p.front_wheel_angle_rad)
        for p in ends
    ] == [(6, 0.5, 0.25, 0.125), (0, 0, 0, 0)]
    assert (ends[0].time_from_start.sec, ends[0].time_from_start.nanosec) == (1, 500 * MS)
    assert ends[0].pose.orientation.z == pytest.approx(math.sin(0.5))
