"""inspect on each kind of file, and the commands that it recommends."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from logs import candidate, contest, write_log
from maps import write_map
from motion_logs import EPOCH, Row, wagging_drive, write_bag, write_lines, write_table
from poses import save, wander

SEVERITIES = ["problem", "failure", "warning", "note"]
URDF = """<robot name="arm"><link name="a"/><link name="b"/>
<joint name="elbow" type="revolute"><parent link="a"/><child link="b"/>
<limit lower="-2" upper="2" velocity="3" effort="1"/></joint></robot>"""


def inspect(trajudge, *arguments):
    """The record, once its order is checked and a shell has run each of its commands."""
    (record,) = trajudge.records("inspect", *arguments)
    order = [SEVERITIES.index(finding["severity"]) for finding in record["findings"]]
    assert order == sorted(order)
    for command in {finding["command"] for finding in record["findings"]}:
        run = subprocess.run(
            [shutil.which("bash"), "-c", command],
            cwd=trajudge.folder,
            capture_output=True,
            check=False,
        )
        assert run.returncode == 0, (command, run.stderr)
    return record


def said(record, severity):
    return "\n".join(one["text"] for one in record["findings"] if one["severity"] == severity)


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "bz2"])
def test_a_bag_with_wagging_and_a_gap(trajudge, tmp_path, storage):
    rows = [row for row in wagging_drive() if not 2 < row.t - EPOCH < 3]
    record = inspect(trajudge, write_bag(tmp_path / "drive.bag", rows, storage))
    assert record["contents"]["topics"][1] == {
        "topic": "/odom",
        "type": "nav_msgs/msg/Odometry",
        "messages": 381,
        "rate": pytest.approx(380 / 19.95),
        "longest_gap": pytest.approx(1),
        "frames": "odom1",
    }
    assert "wag in theta" in said(record, "problem")
    assert "/odom: 1 gap in 20 Hz, of up to 1 s after 2.00 s" in said(record, "warning")


def test_small_topics_among_bulky_ones_give_the_same_findings(trajudge, tmp_path):
    """There they are kept in memory after the first pass."""
    rows = wagging_drive()
    small = {"/odom": "odometry", "/cmd_vel": "command"}
    found = []
    for name, topics in (("small", small), ("bulky", {**small, "/camera": "bulk"})):
        (record,) = trajudge.records("inspect", write_bag(tmp_path / name, rows, "mcap", topics))
        found.append([finding["text"] for finding in record["findings"]])
    assert found[0] == found[1]
    assert any("wag" in text for text in found[1])
    assert any("/odom: every stamp is 0" in text for text in found[1])


def test_each_robot_of_a_bag_is_judged_though_their_comparison_fails(trajudge, tmp_path):
    topics = {
        f"/{robot}/{name}": role
        for robot in "ab"
        for name, role in [("odom", "odometry"), ("cmd_vel", "command")]
    }
    record = inspect(trajudge, write_bag(tmp_path / "two", wagging_drive(), "mcap", topics))
    problems = [one["arguments"][3:] for one in record["findings"] if one["severity"] == "problem"]
    assert problems == [
        ["--topic", f"command=/{robot}/cmd_vel", "--topic", f"odometry=/{robot}/odom"]
        for robot in "ab"
    ]
    # These bags leave the stamps of their headers at zero.
    assert "path stopped" in said(record, "failure")


@pytest.mark.parametrize(
    "name", ["it's a `touch ran` $(touch ran).jsonl", "two\nlines\x1b[2J'\\", "-x", "é ü"]
)
def test_commands_survive_any_file_name(trajudge, tmp_path, name):
    write_lines(tmp_path / name, wagging_drive())
    record = json.loads(trajudge("inspect", "--json", "--", name).stdout)
    text = trajudge("inspect", "--", name).stdout
    command = record["findings"][0]["command"]
    assert f"$ {command}\n" in text
    assert "\x1b" not in text
    run = subprocess.run(
        [shutil.which("bash"), "-c", command], cwd=tmp_path, capture_output=True, check=True
    )
    assert b"1 episode" in run.stdout
    assert not (tmp_path / "ran").exists()


def test_a_bad_line_does_not_hide_the_cycles_before_it(trajudge, tmp_path):
    cycles = [contest("safe"), [candidate("only", risk="fatal")], contest("safe")]
    log = write_log(tmp_path / "log", cycles)
    log.write_text(log.read_text() + '{"stamp": "soon", "candidates": []}\n' * 2)
    record = inspect(trajudge, "log")
    assert record["kind"] == "cycles"
    assert record["findings"][0]["arguments"][1:] == ["rank", "log", "--cycle", "1"]
    assert "line 4" in said(record, "failure")
    trajudge("inspect", "log", "--fail-above", "problems=0", status=1)


def test_a_table_of_commands(trajudge, tmp_path):
    write_table(tmp_path / "log.csv", ",".join(Row._fields), wagging_drive())
    record = inspect(trajudge, "log.csv")
    assert record["summary"].startswith("a table of commands and poses with 400 rows")
    assert "wag" in said(record, "problem")


def test_a_jump_in_a_table_of_poses(trajudge, tmp_path):
    rows = wander(np.arange(300) / 30)
    save(tmp_path, clean=rows)
    rows[150:, 1] += 5
    save(tmp_path, tum=rows)
    assert not said(inspect(trajudge, "clean"), "warning")
    assert "jumps 1 time" in said(inspect(trajudge, "tum"), "warning")


def elbow():
    t = np.arange(300) / 100
    angle = np.sin(t) + np.random.default_rng(0).normal(0, 1e-4, len(t))
    angle[120] += 0.5
    return np.column_stack([t, angle])


def test_joints_against_their_limits(trajudge, tmp_path):
    (tmp_path / "arm.urdf").write_text(URDF)
    write_table(tmp_path / "arm.csv", "t,elbow", elbow().tolist())
    record = inspect(trajudge, "arm.csv", "--urdf", "arm.urdf")
    assert "its limit is 3" in said(record, "problem")
    assert "frame 120" in said(record, "warning")
    assert inspect(trajudge, "arm.urdf")["contents"]["joints"] == [
        {"joint": "elbow", "type": "revolute", "lower": -2, "upper": 2, "velocity": 3}
    ]


def test_a_coordinate_is_not_taken_for_the_time(trajudge, tmp_path):
    rows = wander(np.arange(300) / 30)
    save(tmp_path, walk=np.column_stack([np.sin(rows[:, 0] * 3), rows[:, 1:], rows[:, 1:4] / 10]))
    assert "steps back" not in said(inspect(trajudge, "walk"), "warning")


def test_arrays_with_and_without_time(trajudge, tmp_path):
    np.save(tmp_path / "a.npy", np.cos(3 * elbow()[:, [1, 1]]))
    np.savez(tmp_path / "a.npz", t=elbow()[:, 0], q=elbow()[:, 1:])
    untimed = inspect(trajudge, "a.npy")
    assert untimed["contents"]["arrays"][0]["shape"] == "(300, 2)"
    assert "--rate" in said(untimed, "warning")
    assert "jerk" in said(inspect(trajudge, "a.npy", "--rate", 100), "note")
    assert "frame 120" in said(inspect(trajudge, "a.npz"), "warning")


def test_a_saved_result(trajudge, tmp_path):
    rows = wander(np.arange(50) / 10)
    names = save(tmp_path, a=rows, b=rows + np.array([0, 0.5, 0, 0, 0, 0, 0, 0]))
    trajudge("ape", *names, "--save_results", "r.zip")
    assert inspect(trajudge, "r.zip")["contents"]["statistics"][0]["rmse"] == pytest.approx(0.5)


def test_an_occupancy_map(trajudge, tmp_path):
    write_map(tmp_path, ["######", "#    #", "#    #", "####??"], scale=20)
    record = inspect(trajudge, "map.yaml")
    assert [cell["area"] for cell in record["contents"]["cells"]] == pytest.approx([8, 0, 14, 2])
    assert record["findings"][0]["arguments"][1] == "drive"
    assert "give the map's YAML file" in trajudge.refusal("inspect", "map.pgm")


def test_a_misspelt_parameter(trajudge, tmp_path):
    (tmp_path / "p").write_text(
        "/**:\n  ros__parameters:\n    evaluation: {enable: true, enabel: 1}\n"
    )
    assert "enabel" in said(inspect(trajudge, "p"), "warning")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "no rows"), ("some words\n", "no rows"), ("<html/>", "<html>"), ('{"a": 1}', "neither")],
)
def test_other_files_are_refused(trajudge, tmp_path, content, cause):
    (tmp_path / "file").write_text(content)
    assert cause in trajudge.refusal("inspect", "file")


def test_one_report_holds_every_part(trajudge, tmp_path):
    topics = {"/odom": "odometry", "/cmd_vel": "command", "/</script><img src=x>": "text"}
    trajudge(
        "inspect",
        write_bag(tmp_path / "bag", wagging_drive(), "mcap", topics),
        "--report",
        "r.html",
    )
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "wag in theta" in page
    assert "nav_msgs/msg/Odometry" in page
    assert "<img src=x>" not in page


@pytest.mark.parametrize(
    ("file", "kind", "finding"),
    [
        ("autoware/maps/latlon_only.osm", "lanelet_map", "coordinates"),
        ("autoware/routes/latlon_only.snapshot.yaml", "route", "--map"),
        ("commonroad/USA_US101-3_3_T-1.xml", "commonroad", "simulated car drives"),
        ("eval/euroc/V102_groundtruth.csv", "table", "a path of"),
        ("eval/ros/ROS_example.bag", "bag", "m from groundtruth"),
        ("eval/ros/nav2_turtlebot.mcap", "bag", "/tf:map.base_link"),
        ("motion/g1_karate_glitches.csv", "table", "far off the smooth course"),
        ("nav2/logs/nav2_rpp_chatter.csv", "table", "chatter"),
        ("nav2/params/stretch.yaml", "parameters", "DWB looks"),
    ],
)
def test_real_files(trajudge, shared, file, kind, finding):
    record = inspect(trajudge, shared / "data" / file)
    assert record["kind"] == kind
    assert not said(record, "failure")
    assert any(finding in one["text"] for one in record["findings"])
