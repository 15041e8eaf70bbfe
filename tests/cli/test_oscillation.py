"""trajudge oscillation, on every kind of input."""

import json
import math

import pytest
from motion_logs import EPOCH, wagging_drive, write_bag, write_lines, write_table

ROWS = wagging_drive()
HEADER = "t,x,y,yaw,vx,wz,odom_vx,odom_wz"


def expect_the_wag(record, late=0.0, origin=EPOCH):
    (episode,) = record["episodes"]
    assert (episode["axis"], episode["kind"], episode["flips"]) == ("theta", "wag", 11)
    assert episode["start"] - origin == pytest.approx(8.5 + late, abs=1e-6)
    assert episode["end"] - origin == pytest.approx(13.5 + late, abs=1e-6)
    figures = [episode[key] for key in ("period", "amplitude", "travel", "net_progress")]
    assert figures == pytest.approx([1, 0.8, 0.4, 0], abs=1e-4)


def expect_the_whole_drive(record):
    expect_the_wag(record)
    assert [record["command_rate"], record["lag"]] == pytest.approx([20, 0.15], abs=1e-3)


@pytest.fixture
def lines(tmp_path):
    return write_lines(tmp_path / "drive.jsonl", ROWS)


@pytest.mark.parametrize("stamped", [False, True])
@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "none", "bz2", "lz4"])
def test_bags(trajudge, tmp_path, storage, stamped):
    bag = write_bag(tmp_path / "drive", ROWS, storage, stamped=stamped)
    expect_the_whole_drive(*trajudge.records("oscillation", bag))


def test_odometry_alone(trajudge, tmp_path):
    bag = write_bag(tmp_path / "drive", ROWS, "mcap", {"/odom": "odometry"})
    (record,) = trajudge.records("oscillation", bag)
    expect_the_wag(record, late=0.15)
    assert record["command_rate"] is record["lag"] is None
    assert "has no commands" in trajudge.refusal("oscillation", bag, "--steps")


def test_topics_are_chosen_or_refused(trajudge, tmp_path):
    bag = write_bag(tmp_path / "two", ROWS, "none", {"/a": "command", "/b": "command"})
    assert "--topic command=NAME" in trajudge.refusal("oscillation", bag)
    expect_the_wag(*trajudge.records("oscillation", bag, "--topic", "command=/b"))
    bag = write_bag(tmp_path / "useless", ROWS, "mcap", {"/chat": "text"})
    message = trajudge.refusal("oscillation", bag)
    assert all(part in message for part in ("no command or odometry", "TwistStamped", "/chat"))


def test_json_lines_from_a_file_and_a_pipe(trajudge, lines):
    expect_the_whole_drive(*trajudge.records("oscillation", lines))
    piped = trajudge("oscillation", "-", "--json", input=lines.read_text())
    expect_the_whole_drive(json.loads(piped.stdout))


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        "Time [s];X [m];Y [m];Theta [rad];V_cmd [m/s];W_cmd [rad/s];V [m/s];W [rad/s]",
        "stamp,pos_x,pos_y,heading,cmd_vel_x,cmd_vel_z,odom_linear_x,odom_angular_z",
        "timestamp\tposeX\tposeY\tposeYaw\tcmdLinear\tcmdAngular\tactualSpeed\tactualYawRate",
        "__time,/odom/pose/pose/position/x,/odom/pose/pose/position/y,"
        "/odom/pose/pose/orientation/yaw,/cmd_vel/linear/x,/cmd_vel/angular/z,"
        "/odom/twist/twist/linear/x,/odom/twist/twist/angular/z",
    ],
)
def test_usual_column_names(trajudge, tmp_path, header):
    separator = next(mark for mark in ";\t," if mark in header)
    table = write_table(tmp_path / "drive.csv", header, ROWS, separator)
    expect_the_whole_drive(*trajudge.records("oscillation", table))


def test_units_in_column_names(trajudge, tmp_path):
    rows = [(round((r.t - EPOCH) * 1000), r.x * 1000, r.y * 100, math.degrees(r.yaw)) for r in ROWS]
    table = write_table(tmp_path / "poses.csv", "time_ms,x_mm,y (cm),yaw [deg]", rows)
    expect_the_wag(*trajudge.records("oscillation", table), late=0.15, origin=0)


def test_rostopic_echo(trajudge, tmp_path):
    def nanoseconds(row):
        return EPOCH * 10**9 + round((row.t - EPOCH) * 1000) * 10**6

    header = "%time,field.header.stamp,field.twist.linear.x,field.twist.angular.z"
    rows = [(nanoseconds(r), 0, r.vx, r.wz) for r in ROWS]
    expect_the_wag(*trajudge.records("oscillation", write_table(tmp_path / "a", header, rows)))

    fields = ["header.frame_id", "pose.pose.position.x", "pose.pose.position.y"]
    fields += ["pose.pose.orientation.z", "pose.pose.orientation.w", "pose.covariance0"]
    fields += ["twist.twist.linear.x", "twist.twist.angular.z"]
    header = ",".join(["%time", *(f"field.{name}" for name in fields)])
    rows = [
        (nanoseconds(r), "odom", r.x, r.y, math.sin(r.yaw / 2), math.cos(r.yaw / 2), 0, *r[6:])
        for r in ROWS
    ]
    (record,) = trajudge.records("oscillation", write_table(tmp_path / "b", header, rows))
    expect_the_wag(record, late=0.15)
    assert record["commands"] == 0


def test_a_table_with_a_row_for_each_message(trajudge, tmp_path):
    rows = []
    for r in ROWS:
        rows += [(*r[:4], "", "", *r[6:]), (r.t, "", "", "", r.vx, r.wz, "", "")]
    table = write_table(tmp_path / "sparse.csv", HEADER, rows)
    expect_the_wag(*trajudge.records("oscillation", table))


def test_columns_by_hand(trajudge, tmp_path):
    table = write_table(tmp_path / "odd.csv", "t,a,b,c,d,e,f,g", ROWS)
    assert "--column vx=NAME" in trajudge.refusal("oscillation", table)
    expect_the_wag(*trajudge.records("oscillation", table, "--column", "vx=d", "--column", "wz=6"))
    assert "no column zz" in trajudge.refusal("oscillation", table, "--column", "vx=zz")
    assert "no such role" in trajudge.refusal("oscillation", table, "--column", "speed=d")
    table = write_table(tmp_path / "twice.csv", "t,a,b,c,cmd_w,wz_cmd,f,g", ROWS)
    assert "both cmd_w and wz_cmd" in trajudge.refusal("oscillation", table)


def test_limits_and_the_text(trajudge, lines):
    process = trajudge("oscillation", lines, "--fail-above", "episodes=0", status=1)
    assert "episodes is 1" in process.stderr
    for part in ("1 episode", "8.50", "wag: left and right", "20.0 Hz", "0.15 s"):
        assert part in process.stdout
    trajudge("oscillation", lines, "--fail-above", "episodes=1", "--fail-above", "lag=0.2")
    trajudge("oscillation", lines, "--fail-above", "episodes=0", "--set", "episodes.min_flips=12")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('{"t": 1}\n', "no command and no odometry"),
        ('{"t": 1, "x": 2}\n', ":1: a pose needs"),
        ('{"vx": 1}\n', ":1: the key t is missing"),
        ("t,vx\n0,1\n0,-1\n0,1\n", "time never advances"),
        ("vx,wz\n0,1\n0,-1\n", "--column t=NAME"),
    ],
)
def test_refusals(trajudge, tmp_path, text, cause):
    (tmp_path / "log").write_text(text)
    assert cause in trajudge.refusal("oscillation", "log")


def test_values_that_are_not_finite(trajudge, tmp_path):
    log = write_lines(tmp_path / "log", [*ROWS[:9], ROWS[9]._replace(vx=math.nan), *ROWS[10:]])
    assert "log:10: the command" in trajudge("oscillation", log).stderr
    expect_the_wag(*trajudge.records("oscillation", log))
    assert "log:10: the command" in trajudge.refusal("oscillation", log, "--steps")


def test_steps_follow_the_critic_of_a_parameter_file(trajudge, tmp_path, lines):
    (tmp_path / "nav2.yaml").write_text(
        "controller_server:\n  ros__parameters:\n    Follow:\n      critics: [PathDist, Calm]\n"
        "      Calm: {class: Oscillation, oscillation_reset_angle: 1.0}\n"
    )
    arguments = ("oscillation", lines, "--steps", "--params", "nav2.yaml")
    steps = trajudge.records(*arguments)
    assert len(steps) == len(ROWS)
    assert steps[180] == {
        "rejected": ["+theta"],
        "command_rejected": True,
        "rejected_after": ["-theta"],
    }
    assert "+theta is banned since 1700000008.5 s" in trajudge(*arguments).stdout
    steps = trajudge.records(*arguments, "--set", "Follow.Calm.oscillation_reset_angle=0.1")
    assert not any(step["command_rejected"] for step in steps)


def test_reference_cases(trajudge, shared):
    cases = sorted((shared / "cases/critics").glob("oscillation*/*"))
    assert len(cases) >= 33
    for case in cases:
        expected = [json.loads(line) for line in (case / "expected.jsonl").read_text().splitlines()]
        options = ("--steps", "--params", case / "params.yaml")
        assert trajudge.records("oscillation", case / "steps.jsonl", *options) == expected, case


@pytest.mark.parametrize(("case", "kind"), [("weave", "weave"), ("wide_shuttle", "shuttle")])
def test_what_the_critic_misses_is_found(trajudge, shared, case, kind):
    log = shared / f"cases/critics/oscillation_defects/{case}_missed/steps.jsonl"
    (record,) = trajudge.records("oscillation", log)
    assert ([episode["kind"] for episode in record["episodes"]], record["rejected"]) == ([kind], 0)


def test_real_logs(trajudge, shared):
    def episodes(name, *options):
        (record,) = trajudge.records("oscillation", shared / "data/nav2/logs" / name, *options)
        return record["episodes"]

    assert episodes("turtlebot3.bag") == []
    (wag,) = episodes("neato_dither")
    assert (wag["kind"], wag["axis"]) == ("wag", "theta")
    assert 18 < wag["end"] - wag["start"] < 22
    assert wag["net_progress"] == pytest.approx(0.44, abs=0.05)
    chatter = episodes("nav2_rpp_chatter.csv")
    assert [(one["kind"], one["flips"]) for one in chatter] == [("chatter", 12), ("chatter", 6)]
    starts = [one["start"] - 1767004442.496 for one in chatter]
    assert starts == pytest.approx([5.5, 14.1], abs=0.1)
    assert episodes("nav2_rpp_chatter.csv", "--column", "vx=v_real", "--column", "wz=w_real") == []


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#N/A"])
def test_a_spreadsheet_error_does_not_hide_its_row(trajudge, tmp_path, error):
    (tmp_path / "log.csv").write_text(f"t,vx\n0,1\n0.1,1\n{error},1\n0.3,1\n")
    assert "log.csv:4: the row has no time" in trajudge.refusal("oscillation", "log.csv")


@pytest.mark.parametrize("start", ["# a comment\n", "```json\n", "[\n"])
def test_json_after_a_stray_line_is_not_taken_for_a_table(trajudge, tmp_path, start):
    (tmp_path / "log").write_text(start + '{"t": 0, "vx": 1}\n{"t": 1, "vx": 1}\n')
    assert "log:1: " in trajudge.refusal("oscillation", "log")


def test_the_critic_is_that_of_the_controller_that_plan_takes(trajudge, tmp_path, lines):
    def block(angle):
        return {
            "plugin": "dwb_core::DWBLocalPlanner",
            "critics": ["Oscillation"],
            "Oscillation.oscillation_reset_angle": angle,
        }

    shim = {"plugin": "nav2::RotationShimController", "primary_controller": block(1.0)}
    server = {"controller_plugins": ["Fast", "Slow"], "Fast": {"plugin": "MPPIController"}}
    server |= {"Disused": block(0.1), "Slow": shim}
    nodes = {"robot/controller_server": {"ros__parameters": server}}
    (tmp_path / "nav2.yaml").write_text(json.dumps(nodes))
    steps = trajudge.records("oscillation", lines, "--steps", "--params", "nav2.yaml")
    assert steps[180]["command_rejected"]
