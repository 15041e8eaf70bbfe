"""Oscillation, the local planner and drives from Python."""

import json
import pickle

import numpy as np
import pytest
from scenes import dithering, write_room

import trajudge as tj

PATH = [(x, 1.0, 0) for x in np.arange(1, 2.6, 0.05)]


def test_arrays_and_a_table_give_the_episodes_of_the_command(trajudge, tmp_path):
    t, command = dithering()
    log = tmp_path / "log.csv"
    np.savetxt(log, np.column_stack([t, command]), delimiter=",", header="t,vx,vy,wz", comments="")
    (record,) = trajudge.records("oscillation", log)
    assert tj.oscillation(log).record == record
    (episode,) = tj.find_episodes(t, command=command).episodes
    assert episode._asdict() == record["episodes"][0]
    assert (episode.axis, episode.kind) == ("x", "dither")
    assert tj.read_table(log)["vx"].tolist() == command[:, 0].tolist()


def test_the_critic_bans_flipping_back_until_the_robot_has_moved():
    critic = pickle.loads(pickle.dumps(tj.OscillationCritic({"oscillation_reset_dist": 0.5})))
    for cycle, vx in enumerate([0.1, -0.1]):
        critic.prepare((0, 0, 0), 0.1 * cycle)
        critic.debrief((vx, 0, 0))
    critic.prepare((-0.2, 0, 0), 0.2)
    assert critic.score([(0.1, 0, 0), (-0.1, 0, 0)]).tolist() == [-5, 0]
    (ban,) = critic.bans
    assert (ban.axis, ban.sign, ban.distance_left) == ("x", 1, pytest.approx(0.3))


def test_a_plan_is_that_of_the_command(trajudge, tmp_path):
    room = write_room(tmp_path)
    query = {"pose": [1, 0.5, -1], "velocity": [0.1, 0, 0], "global_plan": PATH, "goal": PATH[-1]}
    (tmp_path / "query.json").write_text(json.dumps(query))
    (record,) = trajudge.records("plan", "query.json", "--map", room)
    assert tj.plan(tmp_path / "query.json", room) == [record]

    planner = pickle.loads(pickle.dumps(tj.Planner(room)))
    plan = planner.plan(query["pose"], query["velocity"], PATH)
    assert (plan.status, list(plan.twist)) == (record["status"], record["twist"])
    rejected = plan.rejected
    assert 0 < len(rejected) < len(plan.twists)
    for i, candidate in enumerate(record["candidates"]):
        if i in rejected:
            assert rejected[i] == (candidate["rejected_by"], candidate["reason"])
        else:
            assert plan.totals[i] == candidate["total"]
            assert {name: values[i] for name, values in plan.scores.items()} == candidate["scores"]
    assert planner.trajectories()[plan.best_index].tolist() == record["poses"]


def test_a_critic_in_python_scores_and_rejects():
    def slowly(batch):
        return np.where(batch.vx > 0.1, np.inf, batch.x[:, -1])

    planner = tj.Planner(tj.Map(np.zeros((60, 80), bool), 0.05), critics={"Slowly": slowly})
    plan = planner.plan((1, 1, 0), (0, 0, 0), PATH)
    fast = plan.twists[:, 0] > 0.1
    assert plan.rejected == dict.fromkeys(np.flatnonzero(fast), ("Slowly", "vetoed"))
    ends = np.array([poses[-1, 0] for poses in planner.trajectories()])
    assert plan.scores["Slowly"][~fast] == pytest.approx(ends[~fast])
    assert "PathDist" in plan.scores


def test_a_critic_in_python_is_given_the_whole_cycle_at_once():
    batches = []

    def record(batch):
        batches.append(batch)
        return batch.vx

    planner = tj.Planner(tj.Map(np.zeros((60, 80), bool), 0.05), critics={"Record": record})
    plan = planner.plan((1, 1, 0), (0, 0, 0), PATH)
    (batch,) = batches
    assert np.column_stack([batch.vx, batch.vy, batch.wz]).tolist() == plan.twists.tolist()
    assert len(set(batch.poses)) > 1
    for i, poses in enumerate(planner.trajectories()):
        assert batch.poses[i] == len(poses)
        padded = np.pad(poses, [(0, batch.x.shape[1] - len(poses)), (0, 0)], mode="edge")
        assert np.column_stack([batch.x[i], batch.y[i], batch.yaw[i]]) == pytest.approx(padded)
    assert batch.dt * (batch.poses - 2) == pytest.approx(1.7)


def test_a_plan_outlives_later_cycles():
    planner = tj.Planner(tj.Map(np.zeros((60, 80), bool), 0.05), {"acc_lim_x": 0.1})
    speeds = [0, 0.05, 0.1, 0.15, 0.2]
    read_at_once = [planner.plan((1, 1, 0), (v, 0, 0), PATH).to_dataframe() for v in speeds]
    kept = [planner.plan((1, 1, 0), (v, 0, 0), PATH) for v in speeds]
    assert not read_at_once[0].equals(read_at_once[1])
    assert all(
        plan.to_dataframe().equals(one) for plan, one in zip(kept, read_at_once, strict=True)
    )


@pytest.mark.parametrize(
    "arguments",
    [([0, 0], 0.05), ([[0, 255]], 0.05), ([[0.5]], 0.05), ([[0]], 0), ([[0]], 1, (np.nan, 0))],
)
def test_a_bad_map_is_refused(arguments):
    with pytest.raises(ValueError, match=r"cells|resolution"):
        tj.Map(*arguments)


def test_a_sweep_is_that_of_the_command(trajudge, tmp_path):
    room = write_room(tmp_path)
    words = ["--start=1,1,0", "--goal=3,2,0", "--sweep", "sim_time=1,1.7", "--delay", 0.1]
    sweep = {"sim_time": np.array([1, 1.7])}
    drive = tj.drive(room, (1, 1, 0), (3, 2, 0), sweep=sweep, delay=0.1, threads=2)
    assert drive.trials == trajudge.records("drive", "--map", room, *words)
    assert drive.status == "reached"
    way = np.hypot(np.diff(drive.steps["x"]), np.diff(drive.steps["y"])).sum()
    assert way == pytest.approx(drive.length, abs=0.02)


def test_a_drive_takes_a_map_in_memory(tmp_path):
    room = write_room(tmp_path)
    drives = [tj.drive(map, (1, 1, 0), (2, 1, 0)) for map in (room, tj.read_map(room))]
    assert drives[0].trials == drives[1].trials
