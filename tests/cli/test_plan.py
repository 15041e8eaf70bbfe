"""`trajudge plan` on files as people write them."""

import json

import pytest
from maps import write_map

PLAN = ("plan", "query.json", "--map", "map.yaml")
QUERY = {"pose": [2, 2, 0], "velocity": [0.1, 0, 0], "plan": [[2, 2], [3.4, 2]], "goal": [9, 2, 0]}
DWB = """max_vel_x: 0.4, max_speed_xy: 0.4, acc_lim_x: 1.0, decel_lim_x: -1.0, vx_samples: 3,
    critics: [GoalDist]"""
COSTMAP = "local_costmap: {local_costmap: {ros__parameters: {robot_radius: 0.2}}}\n"


@pytest.fixture(autouse=True)
def _room(tmp_path):
    write_map(tmp_path, ["        ", "        ", "        ", "     #  "] * 2, scale=10)
    (tmp_path / "query.json").write_text(json.dumps(QUERY))


def with_parameters(tmp_path, server, node="controller_server"):
    text = f"{COSTMAP}{node}: {{ros__parameters: {{{server}}}}}\n"
    (tmp_path / "nav2.yaml").write_text(text)
    return *PLAN, "--params", "nav2.yaml"


def test_explains_a_cycle(trajudge):
    text = trajudge(*PLAN).stdout
    for part in ("Command: vx 0.", "max_vel_x", "runner-up", "BaseObstacle  obstacle", "cost 253"):
        assert part in text
    assert len(trajudge(*PLAN, "--candidates").stdout.splitlines()) > 419


def test_a_rejection_has_its_pose_and_cell(trajudge):
    (record,) = trajudge.records(*PLAN, "--poses")
    rejected = [c for c in record["candidates"] if "reason" in c]
    assert len(rejected) == record["rejections"][0]["count"] > 0
    for candidate in rejected:
        position = candidate["poses"][candidate["pose"]][:2]
        origin = record["costmap"]["origin"]
        assert candidate["cell"] == [
            int((p - o) / 0.05) for p, o in zip(position, origin, strict=True)
        ]


def test_an_indented_query_is_the_same_query(trajudge, tmp_path):
    plain = trajudge.records(*PLAN)
    text = "\ufeff" + json.dumps(QUERY, indent=2).replace("\n", "\r\n")
    (tmp_path / "query.json").write_text(text, encoding="utf-8")
    assert trajudge.records(*PLAN) == plain
    (tmp_path / "query.json").write_text(text[:-9], encoding="utf-8")
    assert "query.json:1: the record that starts here does not end" in trajudge.refusal(*PLAN)


@pytest.mark.parametrize("timed", [False, True])
def test_only_queries_with_times_share_the_critics_state(trajudge, tmp_path, timed):
    queries = [{**QUERY, "plan": [[x, 2]]} for x in (2.2, 1.0, 2.2)]
    if timed:
        queries = [{**query, "t": 0.05 * i} for i, query in enumerate(queries)]
    (tmp_path / "query.json").write_text("\n".join(map(json.dumps, queries)))
    records = trajudge.records(
        *PLAN, "--set", "min_vel_x=-0.26", "--set", "critics=[Oscillation,GoalDist]"
    )
    assert bool(records[2]["bans"]) == timed
    assert (records[2]["twist"][0] > 0) != timed
    assert "3 cycles" in trajudge(*PLAN).stdout
    assert "Sample window" in trajudge(*PLAN, "--cycle", 2).stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pose": [1, 2]}, "pose: expected finite numbers, as [x, y, yaw]"),
        ({"velocity": [float("nan"), 0, 0]}, "velocity: expected finite"),
        ({"velocity": [1e9, 0, 0]}, "within 100 m/s"),
        ({"plan": []}, "there is no plan"),
        ({"goal": None}, "give a `goal`"),
    ],
)
def test_a_bad_query_is_refused_with_its_line(trajudge, tmp_path, change, cause):
    (tmp_path / "query.json").write_text(
        f"{json.dumps(QUERY)}\n{json.dumps({**QUERY, **change})}\n"
    )
    message = trajudge.refusal(*PLAN)
    assert "query.json:2: " in message
    assert cause in message


@pytest.mark.parametrize("node", ["controller_server", "/**", "/robot1/controller_server"])
@pytest.mark.parametrize(
    "server",
    [
        f"FollowPath: {{plugin: 'dwb_core::DWBLocalPlanner', {DWB}}}",
        f"""controller_plugins: [A, B], A.plugin: x,
            B: {{plugin: 'dwb_core::DWBLocalPlanner', {DWB}}}""",
        f"""FollowPath: {{plugin: 'shim::RotationShimController', max_angular_accel: 1.0,
            primary_controller: 'dwb_core::DWBLocalPlanner', {DWB}}}""",
        f"""FollowPath: {{plugin: 'shim::RotationShimController',
            primary_controller: {{plugin: 'dwb_core::DWBLocalPlanner', {DWB}}}}}""",
    ],
)
def test_finds_dwb_in_any_layout(trajudge, tmp_path, server, node):
    process = trajudge(*with_parameters(tmp_path, server, node), "--json")
    assert json.loads(process.stdout)["twist"] == [0.4, 0, 0]
    assert "unknown" not in process.stderr


@pytest.mark.parametrize(
    "prefix", ["", "FollowPath.", "controller_server.ros__parameters.FollowPath."]
)
def test_set_takes_a_key_with_or_without_its_block(trajudge, tmp_path, prefix):
    words = with_parameters(tmp_path, f"FollowPath: {{{DWB}}}")
    assert trajudge.records(*words, "--set", f"{prefix}max_vel_x=0.2")[0]["twist"] == [0.2, 0, 0]


def test_a_file_without_dwb_is_refused_with_its_controller(trajudge, tmp_path):
    words = with_parameters(tmp_path, "FollowPath.plugin: 'nav2_mppi_controller::MPPIController'")
    assert "FollowPath is nav2_mppi_controller::MPPIController" in trajudge.refusal(*words)
    words = with_parameters(tmp_path, "alpha1: 0.2", "amcl")
    assert "nav2.yaml: has no DWB block: it sets up no controller" in trajudge.refusal(*words)
