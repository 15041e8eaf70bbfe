"""`trajudge drive`."""

import json
import math

import pytest
from maps import write_map

FLOOR = [
    "####################",
    "#       #      #   #",
    "#       #      #   #",
    "#       #      #   #",
    "#       #      #####",
    "#       #          #",
    "#                  #",
    "#                  #",
    "#                  #",
    "#                ??#",
    "####################",
]
DRIVE = ("drive", "--map", "map.yaml")
ACROSS = (*DRIVE, "--start=1,1.7,0", "--goal=4.2,1.1,1.5")


@pytest.fixture(autouse=True)
def _floor(tmp_path):
    write_map(tmp_path, FLOOR, scale=6)


def test_drives_around_a_wall_and_logs_its_steps(trajudge, tmp_path):
    (record,) = trajudge.records(*ACROSS, "--log", "steps.jsonl")
    steps = [json.loads(line) for line in (tmp_path / "steps.jsonl").read_text().splitlines()]
    points = [(step["x"], step["y"]) for step in steps]
    assert (record["status"], record["episodes"]) == ("reached", [])
    assert record["time"] == steps[-1]["t"]
    assert record["length"] == pytest.approx(sum(map(math.dist, points, points[1:])))
    assert math.dist(points[-1], (4.2, 1.1)) <= 0.25
    assert abs(steps[-1]["yaw"] - 1.5) <= 0.25
    to_wall = min(math.hypot(max(2.4 - x, x - 2.7, 0), max(1.5 - y, 0)) for x, y in points)
    assert 0.15 < record["clearance"] <= to_wall + 1e-6
    assert trajudge.records("oscillation", "steps.jsonl")[0]["episodes"] == []
    assert "Reached the goal" in trajudge(*ACROSS).stdout


@pytest.mark.parametrize(("delay", "first_moved"), [(0, 1), (0.3, 7), (0.33, 7)])
def test_a_command_takes_effect_after_the_delay(trajudge, tmp_path, delay, first_moved):
    trajudge(*ACROSS, "--delay", delay, "--log", "steps.jsonl")
    lines = (tmp_path / "steps.jsonl").read_text().splitlines()
    moved = [abs(json.loads(line)["yaw"]) > 1e-12 for line in lines]
    assert moved.index(True) == first_moved


def test_noise_follows_its_seed(trajudge):
    noisy = (*ACROSS, "--noise", 0.02, "--yaw-noise", 0.02, "--seed")
    assert trajudge.records(*noisy, 1) == trajudge.records(*noisy, 1) != trajudge.records(*noisy, 2)


def test_a_sweep_ranks_the_same_drives_on_any_number_of_threads(trajudge):
    sweep = (*ACROSS, "--sweep", "max_vel_x=0.01,0.15,0.26", "--sweep", "inflation_radius=0.4,0.55")
    records = trajudge.records(*sweep, "--threads", 1)
    assert records == trajudge.records(*sweep, "--threads", 2)
    assert [r["parameters"]["max_vel_x"] for r in records] == [0.26, 0.26, 0.15, 0.15, 0.01, 0.01]
    values = records[2].pop("parameters")
    alone = [word for key, value in values.items() for word in ("--set", f"{key}={value}")]
    assert trajudge.records(*ACROSS, *alone) == [records[2]]
    assert "6 drives, the best first" in trajudge(*sweep).stdout


def test_a_stuck_drive_says_why_and_can_fail_a_check(trajudge):
    words = (*ACROSS, "--set", "goal_checker.xy_goal_tolerance=0.02", "--fail-above", "failed=0")
    assert "xy_goal_tolerance below the goal checker's" in trajudge(*words, status=1).stdout


def test_a_robot_that_ignores_obstacles_does_not_pass_through_them(trajudge):
    (record,) = trajudge.records(
        *DRIVE, "--start=1,2.5,0", "--goal=3.6,2.4,0", "--set", "critics=[GoalDist]"
    )
    assert (record["status"], record["cause"]) == ("stuck", "the robot ran into an obstacle")


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("5.25,2.55,0", "wide enough"),
        ("2.5,2.5,0", "inside a wall"),
        ("5.4,0.5,0", "unknown space"),
    ],
)
def test_no_path_has_a_cause(trajudge, goal, cause):
    (record,) = trajudge.records(*DRIVE, "--start=1,1,0", f"--goal={goal}")
    assert record["status"] == "no_path"
    assert cause in record["cause"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--start=2.5,2.5,0"], "the start (2.5, 2.5) is inside a wall"),
        (["--start=2.3,2.5,0"], "is 0.10 m from a wall"),
        (["--goal=-3,2,0"], "off the map, which covers x from 0 to 6"),
        (["--delay=-1"], "from 0 to 10"),
        (["--sweep", "sim_tme=1,2"], "sim_tme has no effect"),
        (["--sweep", "sim_time=1,-2"], "sim_time = -2"),
        (["--sweep", "sim_time"], "expected KEY=A,B,C"),
        (["--sweep", "sim_time=1", "--sweep", "FollowPath.sim_time=2"], "swept already"),
        (["--log", "map.pgm"], "would overwrite"),
    ],
)
def test_refusals(trajudge, words, cause):
    assert cause in trajudge.refusal(*ACROSS, *words)


def test_the_oscillation_critic_gets_a_dithering_robot_through(trajudge):
    others = "RotateToGoal,BaseObstacle,GoalAlign,PathAlign,PathDist,GoalDist"
    settings = ["min_vel_x=-0.26", "sim_time=0.5"]
    settings += ["Oscillation.oscillation_reset_dist=0.3", "Oscillation.oscillation_reset_angle=1"]
    guarded, unguarded = trajudge.records(
        *(*DRIVE, "--start=0.9,1.2,2.7", "--goal=3.8,2.0,0"),
        *(word for setting in settings for word in ("--set", setting)),
        *("--sweep", f"critics=[{others}],[Oscillation,{others}]"),
    )
    assert "Oscillation" in guarded["parameters"]["critics"]
    assert guarded["status"] == "reached"
    assert any(rejection["critic"] == "Oscillation" for rejection in guarded["rejections"])
    assert unguarded["status"] == "stuck"
    assert [episode["kind"] for episode in unguarded["episodes"]] == ["dither"]


def test_a_fast_turner_wags_at_the_goal_until_it_looks_less_far(trajudge, shared):
    """Its 6.8 rad in `sim_time` reach the goal's heading both ways round."""
    words = (
        *("drive", "--map", next((shared / "data/nav2/maps/tb3_sandbox").glob("*.yaml"))),
        *("--params", shared / "data/nav2/params/clearpath_jackal.yaml"),
        *("--start=-1.56,1.60,0.06", "--goal=-1.16,0.42,1.97"),
    )
    stock = trajudge(*words)
    assert "does not settle on its heading" in stock.stdout
    assert "set RotateToGoal.lookahead_time below 0.79" in stock.stderr
    mended = trajudge(*words, "--set", "RotateToGoal.lookahead_time=0.75")
    assert "Reached the goal" in mended.stdout
    assert "lookahead_time" not in mended.stderr
