"""The reference cases on real trajectories, and the awkward files that users have reported."""

import json

import pytest

# There evo thins before it associates, or folds headings beyond a quarter turn.
EVO_FAULTS = {"e10", "e11", "e43"}


def arguments_of(case, data):
    inputs = [data / case["ref"], data / case["est"]]
    if "ref_topic" in case:
        inputs[1:] = [case["ref_topic"], case["est_topic"]]
    metric = case.get("metric", "").replace("decoupled", "weighted")
    command, *flags = {
        "pose_error": ["ape", "-r", metric, "--lambda", case.get("lambda", 1)],
        "kitti_drift": ["drift"],
        "ape_yaw_aligned": ["ape", "--align_yaw"],
        "subtrajectory": ["drift", "--subtrajectories", "--lengths", case.get("length")],
    }.get(case["command"], [case["command"]])
    return [command, case["format"], *inputs, *case["args"], *flags]


def test_reference_cases(trajudge, shared):
    cases = json.loads((shared / "cases/eval/expected.json").read_text())
    assert len(cases) == 64
    wrong = []
    for case in cases:
        if case["id"] in EVO_FAULTS:
            continue
        [record] = trajudge.records(*arguments_of(case, shared / "data/eval"))
        tolerance = 1e-6 if ":" in case.get("ref_topic", "") else 1e-9
        if case["format"] == "kitti":
            tolerance = 1e-4  # Rotations are made orthonormal on loading.
        stats = record["stats"]
        if case["command"] == "subtrajectory":
            stats = record["per_length"][str(case["length"])][case["metric"]]
        compared = [
            ({"pairs": record["pairs"], **stats}, {"pairs": case["pairs"], **case["stats"]})
        ]
        compared += [(record["per_length"][k], v) for k, v in case.get("per_length", {}).items()]
        for got, wanted in compared:
            for key, value in wanted.items():
                allowed = 0 if key == "pairs" else tolerance * (abs(value) + 0.001)
                if abs(got[key] - value) > allowed:
                    wrong.append((case["id"], key, got[key], value))
    assert wrong == []


TWIN = [
    (["ape", "--align"], 12, 0.02695950242876489),
    (["ape", "--align", "-r", "angle_deg"], 12, 1.73318791091388),
    (["rpe"], 11, 0.04423725895627278),
]


def messy_inputs(shared, name):
    folder = shared / "cases/eval/messy"
    if name.endswith(".bag"):
        return [folder / name, "/ref", "/path"]
    return [folder / ("ref.kitti" if name.endswith(".kitti") else "ref.tum"), folder / name]


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("clean.tum", ""),
        ("clean.kitti", ""),
        ("trailing_space.tum", ""),
        ("double_space.tum", ""),
        ("padded.kitti", ""),
        ("five_digits.kitti", ""),
        ("nan_rows.tum", "dropped 2 rows"),
        ("ns_stamps.tum", "nanoseconds"),
        ("euroc_estimate.csv", "nanoseconds"),
        ("vins.csv", "qw qx qy qz"),
        ("covariance.txt", "12 more"),
        ("path.bag", ""),
    ],
)
def test_awkward_files_score_as_their_clean_twin(trajudge, shared, name, note):
    for flags, pairs, rmse in TWIN:
        process = trajudge(*flags, *messy_inputs(shared, name), "--json")
        record = json.loads(process.stdout)
        assert record["pairs"] == pairs
        assert record["stats"]["rmse"] == pytest.approx(rmse, rel=1e-4 if "five" in name else 1e-9)
        assert note in process.stderr if note else process.stderr == ""


def test_positions_alone_give_only_a_position_error(trajudge, shared):
    inputs = messy_inputs(shared, "position_only.txt")
    [record] = trajudge.records(*TWIN[0][0], *inputs)
    assert record["stats"]["rmse"] == pytest.approx(TWIN[0][2], rel=1e-9)
    for flags, _, _ in TWIN[1:]:
        assert "no orientations" in trajudge.refusal(*flags, *inputs)


@pytest.mark.parametrize(
    ("name", "causes"),
    [
        ("missing_column.tum", ["line 1 has 7 fields"]),
        ("whole_second_stamps.tum", ["12 rows share 2 stamps"]),
        ("other_clock.tum", ["no overlap", "35.002", "1700000000.000"]),
        ("short.kitti", ["12 poses", "has 6"]),
    ],
)
def test_unusable_files_are_refused_with_the_cause(trajudge, shared, name, causes):
    message = trajudge.refusal("ape", *messy_inputs(shared, name))
    assert all(part in message for part in [name, *causes])


def test_thinning_follows_association(trajudge, shared):
    tum = shared / "data/eval/tum"
    inputs = [tum / "freiburg1_xyz-groundtruth.txt", tum / "freiburg1_xyz-rgbdslam.txt"]
    assert trajudge.records("ape", *inputs, "--downsample", 100)[0]["pairs"] == 100


def test_headings_in_the_xz_plane_are_not_folded(trajudge, shared):
    kitti = shared / "data/eval/kitti"
    flags = ["--project_to_plane", "xz", "-d", 100, "-u", "m", "--all_pairs"]
    [record] = trajudge.records(
        "rpe", kitti / "KITTI_00_gt.txt", kitti / "KITTI_00_ORB.txt", *flags
    )
    assert record["stats"]["rmse"] == pytest.approx(1.1386, abs=1e-4)
