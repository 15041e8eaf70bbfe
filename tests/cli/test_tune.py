"""trajudge tune, on drivers whose weights are known and on real recordings."""

import numpy as np
import pytest
import yaml
from browser import HOSTILE
from drivers import (
    HIDDEN,
    QUALITY,
    TIMES,
    choices,
    driven_log,
    flags_for,
    follow,
    random_cycles,
    write_cycles,
)


def written(path):
    return yaml.safe_load(path.read_text())["/**"]["ros__parameters"]


def steady(speed, **changes):
    columns = {"t": TIMES, "x": speed * TIMES, "y": 0 * TIMES, "yaw": 0 * TIMES}
    plan = {key: column.tolist() for key, column in columns.items()}
    return plan | {"id": speed, "risk": "safe", "v": [speed] * len(TIMES), **changes}


def cruise(speed, offered, count=80):
    """The ego keeps its speed along the x axis, and no line says what was driven."""
    cycles = []
    for index in range(count):
        x = speed * index / 10
        plans = [steady(v, x=(x + v * TIMES).tolist()) for v in offered]
        ego = {"x": x, "y": 0, "yaw": 0, "v": speed}
        cycles.append({"stamp": index / 10, "ego": ego, "candidates": plans})
    cycles[0]["centerline"] = [[-10, 0], [500, 0]]
    return cycles


@pytest.mark.parametrize("seed", [0, 10, 20])
def test_hidden_weights_give_the_same_choice_in_unseen_cycles(trajudge, tmp_path, seed):
    factors = np.random.default_rng(seed).uniform(0.3, 3, len(HIDDEN))
    hidden = {name: HIDDEN[name] * factor for name, factor in zip(HIDDEN, factors, strict=True)}
    logs = [driven_log(trajudge, seed + n, hidden) for n in range(3)]
    (record,) = trajudge.records("tune", *logs, "-o", "tuned.yaml")
    unseen = write_cycles(tmp_path / "unseen.jsonl", random_cycles(seed + 9, 400))
    wanted = np.array(choices(trajudge, unseen, *flags_for(hidden)))
    assert np.mean(wanted == choices(trajudge, unseen, *QUALITY)) < 0.8
    assert np.mean(wanted == choices(trajudge, unseen, "--params", "tuned.yaml")) >= 0.95
    assert record["improved"]
    assert record["after"]["agreement"] >= 0.95
    assert record["least_distance"] == 0


def test_the_file_is_complete_and_only_its_weights_change(trajudge, tmp_path):
    log = driven_log(trajudge, 1)
    trajudge("tune", log, "-o", "tuned.yaml", "--set", "safety.scale=30", "--set", "wheel_base=3")
    parameters = written(tmp_path / "tuned.yaml")
    assert parameters["safety"]["scale"] == 30
    assert parameters["safety"]["penalty"] == [0, 0.1, 0.4, 1, 1]
    assert parameters["wheel_base"] == 3
    assert parameters["evaluation"]["enable"]
    weights = [parameters["evaluation"][name]["weight"] for name in HIDDEN]
    assert min(weights) >= 0
    assert sum(weights) == pytest.approx(1.3, rel=1e-3)
    assert "trajudge's metrics" in (tmp_path / "tuned.yaml").read_text()
    assert trajudge("rank", log, "--params", "tuned.yaml").stderr == ""


def test_a_fit_that_is_no_better_keeps_the_old_weights(trajudge, tmp_path):
    flags = flags_for(HIDDEN)
    output = trajudge("tune", driven_log(trajudge, 2), "-o", "tuned.yaml", *flags).stdout
    assert "no better, so the old weights are kept" in output
    evaluation = written(tmp_path / "tuned.yaml")["evaluation"]
    assert {name: evaluation[name]["weight"] for name in HIDDEN} == HIDDEN


def test_a_log_is_judged_by_a_fit_that_has_not_seen_it(trajudge):
    hasty = driven_log(trajudge, 3, dict.fromkeys(HIDDEN, 0) | {"travel_distance": 1})
    tidy = driven_log(trajudge, 4, dict.fromkeys(HIDDEN, 0) | {"lateral_deviation": 1})
    (record,) = trajudge.records("tune", hasty, tidy)
    assert all(log["after"]["agreement"] < 0.4 for log in record["logs"])
    assert trajudge.records("tune", hasty)[0]["after"]["agreement"] > 0.95


def test_a_metric_that_never_differs_is_undetermined_and_keeps_its_weight(trajudge, tmp_path):
    cycles = random_cycles(5)
    for cycle in cycles:
        for plan in cycle["candidates"]:
            plan["y"] = plan["yaw"] = [0] * len(TIMES)
    log = write_cycles(tmp_path / "straight.jsonl", cycles)
    write_cycles(log, follow(cycles, choices(trajudge, log, *flags_for(HIDDEN))))
    weights = trajudge.records("tune", log)[0]["weights"]
    for name in ("LateralAcceleration", "LateralDeviation", "SteeringConsistency"):
        assert not weights[name]["determined"]
        assert weights[name]["fitted"] == pytest.approx(weights[name]["before"], rel=0.02)
    assert weights["LongitudinalJerk"]["determined"]


def test_later_ego_poses_give_the_path_and_history_follows_it(trajudge, tmp_path):
    log = write_cycles(tmp_path / "cruise.jsonl", cruise(5, offered=[9, 7, 5, 3]))
    (record,) = trajudge.records("tune", log)
    assert record["cycles"] == 60  # The last two seconds have too little future.
    assert record["least_distance"] == pytest.approx(0, abs=1e-6)
    # Left to itself the ranker would stay with the fastest, which it takes in the first cycle.
    assert record["before"]["agreement"] == pytest.approx(59 / 60)


def test_the_distance_is_the_translation_rmse_of_ape(trajudge, tmp_path):
    cycles = cruise(5, offered=[7], count=10)
    for cycle in cycles:
        x = cycle["ego"]["x"] + 5 * TIMES
        cycle["driven"] = {"t": TIMES.tolist(), "x": x.tolist(), "y": np.sin(TIMES).tolist()}
    for name, path in (("driven", cycles[0]["driven"]), ("plan", cycles[0]["candidates"][0])):
        rest = np.tile([0, 0, 0, 0, 1], (len(TIMES), 1))
        np.savetxt(tmp_path / name, np.column_stack([path["t"], path["x"], path["y"], rest]))
    (record,) = trajudge.records("tune", write_cycles(tmp_path / "log.jsonl", cycles))
    rmse = trajudge.records("ape", "driven", "plan")[0]["stats"]["rmse"]
    assert record["before"]["distance"] == pytest.approx(rmse, rel=1e-6)


def test_threads_and_a_bad_log_change_nothing_for_the_others(trajudge, tmp_path):
    logs = [driven_log(trajudge, seed, count=60) for seed in range(4)]
    (tmp_path / "bad.jsonl").write_text('{"candidates": 3}\n')
    trajudge("tune", *logs, "-o", "one.yaml", "--threads", 1)
    process = trajudge("tune", logs[0], "bad.jsonl", *logs[1:], "-o", "all.yaml", status=2)
    assert "bad.jsonl:1" in process.stderr
    assert "failed" in process.stdout
    assert (tmp_path / "one.yaml").read_text() == (tmp_path / "all.yaml").read_text()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda cycle: cycle.pop("centerline", None), "no route"),
        (lambda cycle: cycle.pop("ego"), "no ego pose"),
        (lambda cycle: cycle.update(stamp=1), "what was driven is unknown"),
        (lambda cycle: cycle.update(driven={"t": [0, 1], "x": [0], "y": [0]}), "equally long"),
        (lambda cycle: cycle.update(driven={"t": [1], "x": [None], "y": [0]}), "finite"),
    ],
)
def test_a_log_that_cannot_teach_is_refused_with_the_cause(trajudge, tmp_path, spoil, cause):
    cycles = cruise(5, offered=[7, 5])
    for cycle in cycles:
        spoil(cycle)
    log = write_cycles(tmp_path / "log.jsonl", cycles)
    assert cause in trajudge.refusal("tune", log, "-o", "tuned.yaml")
    assert not (tmp_path / "tuned.yaml").exists()


def write_road(path):
    """Two lanelets in a row along the x axis."""
    parts = []
    for side, y in enumerate([2, -2]):
        for place, x in enumerate([-20, 30, 200]):
            tags = f'<tag k="local_x" v="{x}"/><tag k="local_y" v="{y}"/>'
            parts.append(f'<node id="{side + 1}{place}" lat="" lon="">{tags}</node>')
    for n in range(2):
        parts += [
            f'<way id="{side}0{n}"><nd ref="{side}{n}"/><nd ref="{side}{n + 1}"/></way>'
            for side in (1, 2)
        ]
        parts.append(
            f'<relation id="30{n}"><member type="way" role="left" ref="10{n}"/>'
            f'<member type="way" role="right" ref="20{n}"/><tag k="type" v="lanelet"/></relation>'
        )
    path.write_text(f"<osm>{''.join(parts)}</osm>")
    return path


def test_poses_and_a_map_are_enough(trajudge, tmp_path):
    t = np.arange(0, 8, 0.02)
    x = 50 / 3.6 * 15 / 32 * t  # One of the sampler's speeds.
    np.savetxt(tmp_path / "poses.tum", np.c_[t, x, np.tile([0, 0, 0, 0, 0, 1], (len(t), 1))])
    assert "--map" in trajudge.refusal("tune", "poses.tum")
    (record,) = trajudge.records("tune", "poses.tum", "--map", write_road(tmp_path / "map.osm"))
    assert record["logs"][0]["sampled"]
    assert record["cycles"] == 60
    assert record["least_distance"] < 0.05  # The route goes on into the second lanelet.
    assert record["after"]["distance"] < record["before"]["distance"] / 2


def test_a_real_odometry_recording(trajudge, shared):
    data = shared / "data/autoware"
    bag, lanes = data / "bags/bag_ego_trajectory.db3", data / "maps/cargo_transport.osm"
    (record,) = trajudge.records("tune", bag, "--map", lanes)
    assert record["cycles"] > 450
    assert record["least_distance"] <= record["after"]["distance"] < record["before"]["distance"]


def test_recorded_cars_drive_in_turn_and_simulate_takes_the_result(trajudge, shared):
    scenario = shared / "data/commonroad/USA_US101-3_3_T-1.xml"
    (record,) = trajudge.records("tune", scenario, "-o", "tuned.yaml")
    assert record["cycles"] == 12 * 12  # Twelve cars, each with 2 s of future at twelve poses.
    assert record["least_distance"] < 1
    trajudge("simulate", scenario, "--params", "tuned.yaml")


def test_the_page_shows_the_figures_of_the_record(trajudge, reader, tmp_path):
    log = driven_log(trajudge, 6).rename(tmp_path / HOSTILE.replace("/", ""))
    (record,) = trajudge.records("tune", log.name, "--report", "page.html")
    reader.open(tmp_path / "page.html")
    assert reader.facts()["Distance, fitted"] == f"{record['after']['distance']:.3f} m"
    assert reader.rows("Logs")[0]["log"] == log.name
    for row in reader.rows("Weights"):
        assert float(row["fitted"]) == pytest.approx(record["weights"][row["metric"]]["fitted"])
