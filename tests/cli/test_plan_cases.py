"""`trajudge plan` against cycles recorded from Nav2, and on real parameter files."""

import csv
import json
from collections import Counter

import pytest
from maps import write_map

CYCLES = [
    "cycles/bench_heavy",
    "cycles/bench_usual",
    "cycles/diff_limited_accel",
    "cycles/diff_open_ties",
    "cycles/diff_reverse_nested_params",
    "cycles/diff_sparse_plan_timed_steps",
    "cycles/diff_unknown_and_edges",
    "cycles/goal_rotating",
    "cycles/goal_slowing",
    "cycles/holo_footprint_limited_accel",
    "cycles/holo_speed_bounds",
    "cycles/no_legal_trajectory",
    "cycle_defects/cannot_leave_inscribed_cell",
    "cycle_defects/cannot_stop_near_goal",
    "cycle_defects/cost_only_at_end",
    "cycle_defects/distance_ignores_walls",
    "cycle_defects/lookahead_overread",
    "cycle_defects/near_zero_sample",
    "cycle_defects/plan_outside_map",
    "cycle_defects/reversing_beats_turning",
]


def arguments(shared, case, params=None):
    folder = shared / "cases/critics" / case
    params = params or folder / "params.yaml"
    return "plan", folder / "query.json", "--map", folder / "costmap.yaml", "--params", params


def close(value):
    return pytest.approx(value, rel=1e-5, abs=1e-5)


def distinct_rows(folder):
    """Nav2's candidates, without those that its near-zero samples add."""
    rows = {}
    for index, row in enumerate(csv.DictReader((folder / "candidates.csv").open())):
        twist = tuple(round(float(row[axis]), 8) for axis in ("vx", "vy", "wz"))
        if any(twist):
            rows.setdefault(twist, {**row, "index": index})
    return rows


@pytest.mark.parametrize("case", CYCLES)
def test_cycle_is_nav2s(trajudge, shared, case):
    folder = shared / "cases/critics" / case
    expected = json.loads((folder / "expected.json").read_text())
    (record,) = trajudge.records(*arguments(shared, case), "--poses")
    rows = list(distinct_rows(folder).values())
    if case.endswith("timed_steps"):  # Its twists repeat, since they are those after one step.
        rows = list(csv.DictReader((folder / "candidates.csv").open()))

    assert list(record["weights"]) == expected["critics"]
    assert list(record["weights"].values()) == close(expected["weights"])
    assert len(record["candidates"]) == len(rows)
    for candidate, row in zip(record["candidates"], rows, strict=True):
        twist = [float(row[axis]) for axis in ("vx", "vy", "wz")]
        assert candidate["twist"] == pytest.approx(twist, abs=1e-8)
        assert len(candidate["poses"]) == int(row["poses"])
        assert candidate.get("rejected_by", "") == row["rejected_by"]
        assert candidate.get("reason", "") == row["reason"]
        if not row["rejected_by"]:
            assert candidate["total"] == close(float(row["total"]))
            assert candidate["scores"] == close({c: float(row[c]) for c in expected["critics"]})

    best = expected["best"]
    assert record["status"] == ("ok" if best else "no_legal")
    if best and len(rows) == expected["candidates"]:
        assert (record["best_index"], record["tied"]) == (best["index"], best["tied"])
    if best:
        assert record["twist"] == pytest.approx(best["twist"], abs=1e-8)
    if best and "poses" in best:
        assert record["poses"] == [pytest.approx(pose, abs=1e-8) for pose in best["poses"]]


@pytest.mark.parametrize(
    ("case", "reasons"),
    [
        ("obstacle_inside_footprint", {"inside_footprint": 2}),
        ("steps_over_wall", {"swept": 2}),
        ("zero_scale_drops_veto", {"obstacle": 1}),
    ],
)
def test_what_nav2_would_hit_is_vetoed_with_a_warning(trajudge, shared, case, reasons):
    process = trajudge(*arguments(shared, f"cycle_defects/{case}"), "--json")
    candidates = json.loads(process.stdout)["candidates"]
    assert Counter(c["reason"] for c in candidates if "reason" in c) == reasons
    assert "Nav2 would" in process.stderr


@pytest.mark.parametrize(
    ("case", "key"), [("negative_scale", "GoalDist.scale"), ("positive_decel", "decel_lim_theta")]
)
def test_wrong_signs_are_refused(trajudge, shared, case, key):
    message = trajudge.refusal(*arguments(shared, f"cycle_defects/{case}"))
    assert "params.yaml:" in message
    assert key in message


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("cannot_leave_inscribed_cell", "inscribed cell"),
        ("plan_outside_map", "the plan misses the costmap"),
        ("cannot_stop_near_goal", "cannot slow enough"),
    ],
)
def test_failures_name_their_real_cause(trajudge, shared, case, cause):
    assert cause in trajudge(*arguments(shared, f"cycle_defects/{case}")).stdout


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("nav2_humble_default", (419, 418, 411)),
        ("nav2_main_system_test", (419, 418, 411)),
        ("turtlebot3_burger", (819, 819, 794)),
        ("linorobot2", (419, 417, 407)),
        ("clearpath_jackal", (419, 198, 303)),
        ("stretch", (440, 439, 408)),
        ("mecanum", (20, 20, 9)),
    ],
)
def test_real_parameter_files(trajudge, shared, name, counts):
    params = shared / f"data/nav2/params/{name}.yaml"
    (record,) = trajudge.records(*arguments(shared, "cycles/bench_usual", params))
    assert (len(record["candidates"]), record["legal"], record["best_index"]) == counts


def test_stock_settings_are_those_of_nav2s_file(trajudge, shared):
    params = shared / "data/nav2/params/nav2_humble_default.yaml"
    words = arguments(shared, "cycles/bench_usual", params)
    assert trajudge.records(*words[:-2]) == trajudge.records(*words)
    assert trajudge(*words).stderr == ""


@pytest.mark.parametrize("rules", ["main", "jazzy"])
def test_plan_windows(trajudge, shared, tmp_path, rules):
    lines = (shared / "cases/critics/plan_windows.jsonl").read_text().splitlines()
    assert lines
    for case in map(json.loads, lines):
        width, height = case["map"]["cells"]
        write_map(
            tmp_path,
            [" " * width] * height,
            resolution=case["map"]["resolution"],
            origin=[*case["map"]["origin"], 0],
            mode="costs",
            negate=1,
        )
        query = json.dumps({"pose": case["pose"], "global_plan": case["plan"]})
        extra = ["--set", "prune_plan=true"] if rules == "jazzy" else []
        (tmp_path / "query.json").write_text(query)
        (record,) = trajudge.records("plan", "query.json", "--map", "map.yaml", "--poses", *extra)
        assert record["plan"] == case["plan"][slice(*case[rules] or (0, 0))], case["name"]
        assert (record["status"] == "ok") == bool(case[rules])
