"""What the evaluation commands do beyond evo, on invented poses."""

import csv
import json
import math

import numpy as np
import pytest
from poses import as_kitti, disturbed, save, unturned, wander
from scipy.spatial.transform import Rotation


@pytest.fixture
def judge(trajudge, tmp_path):
    """Runs a command on two tables; returns its record, with standard error as "warnings"."""

    def run(command, reference, estimate, *flags):
        process = trajudge(command, *save(tmp_path, ref=reference, est=estimate), *flags, "--json")
        return {**json.loads(process.stdout), "warnings": process.stderr}

    return run


PATH = wander(np.arange(600) / 20)
LINE = np.outer(np.arange(10), [10.1, 20.3, 30.7])
WIGGLE = np.array([0, 1e-3, -1e-3, 0])


@pytest.mark.parametrize(
    ("reference", "estimate", "ate"),
    [
        (np.arange(4), np.arange(4), 0),
        (LINE, LINE + np.array([1, 2, 3]), 0),
        (np.c_[np.arange(4), WIGGLE], np.c_[np.arange(4), np.zeros(4), WIGGLE], 1e-3),
    ],
)
def test_orientations_settle_the_rotation_about_a_straight_path(judge, reference, estimate, ate):
    record = judge("ape", unturned(reference), unturned(estimate), "-a")
    assert record["stats"]["rmse"] == pytest.approx(ate, abs=1e-12)
    assert record["rotation_deg"]["max"] < 1e-9
    assert "too straight" in record["warnings"]


def test_a_mirror_image_is_pointed_out(judge):
    pair = unturned([[0, 0], [2, 0], [2, 1]]), unturned([[0, 0], [2, 0], [2, -1]])
    assert "upside down" in judge("ape", *pair, "-a")["warnings"]
    assert judge("ape", *pair, "--align_yaw")["stats"]["rmse"] == pytest.approx(0.787245, abs=1e-6)


def test_a_misplaced_w_is_pointed_out_and_columns_mend_it(judge):
    estimate = disturbed(PATH, 1)
    clean = judge("ape", PATH, estimate, "-a")
    assert clean["warnings"] == ""
    w_first = estimate[:, [0, 1, 2, 3, 7, 4, 5, 6]]
    assert "other quaternion order" in judge("ape", PATH, w_first, "-a")["warnings"]
    assert "other quaternion order" in judge("ape", w_first, PATH)["warnings"]
    assert judge("ape", PATH, w_first, "-a", "--est_columns", "t,x,y,z,qw,qx,qy,qz") == clean


def test_few_matches_are_pointed_out(judge):
    estimate = wander(np.arange(600) / 19)
    assert "poses were matched" in judge("ape", PATH, estimate, "--t_max_diff", 0.002)["warnings"]


def test_zero_is_a_bound_like_any_other(judge):
    assert judge("ape", unturned(range(4)), unturned(range(4)), "--t_end", 0)["pairs"] == 1


@pytest.mark.parametrize(("offset", "rate"), [(0.137, 10), (-2.5, 50), (1e6 + 0.25, 3)])
def test_the_clock_offset_is_found(judge, offset, rate):
    estimate = disturbed(wander(np.arange(2, 27, 1 / rate)), 3, scale=0.4, noise=0.002)
    estimate[:, 0] -= offset
    flags = ["-as", "--t_offset", "auto", "--t_max_diff", 0.03]
    assert judge("ape", PATH, estimate, *flags)["t_offset"] == pytest.approx(offset, abs=0.003)


def test_steady_motion_shows_no_offset(trajudge, tmp_path):
    names = save(tmp_path, ref=unturned(range(99)), est=unturned(range(99)))
    assert "cannot be estimated" in trajudge.refusal("ape", *names, "--t_offset", "auto")


def test_stretches_in_seconds(judge):
    rows = unturned(np.arange(101), 1.7e9 + np.arange(101) / 10)
    longer = rows * [1, 1.1, 1, 1, 1, 1, 1, 1]
    for flags, pairs in [([], 33), (["--all_pairs"], 98)]:
        record = judge("rpe", rows, longer, "-d", 0.3, "-u", "s", *flags)
        assert record["pairs"] == pairs
        assert [record["stats"][key] for key in ("min", "max")] == pytest.approx([0.3, 0.3])


def test_the_logarithm_and_its_components(judge):
    turned = [[0, 1, 0, 0, 0, 0, math.sqrt(0.5), math.sqrt(0.5)]]
    record = judge("ape", unturned([0]), turned, "-r", "se3_log", "--per_axis")
    assert record["stats"]["rmse"] == pytest.approx(1.9238247452428, abs=1e-12)
    means = [axis["mean"] for axis in record["axes"].values()]
    assert means == pytest.approx([math.pi / 4, -math.pi / 4, 0, 0, 0, math.pi / 2])
    weighted = judge("ape", unturned([0]), turned, "-r", "weighted")
    assert weighted["stats"]["rmse"] == pytest.approx(1.86209588911859, abs=1e-12)


def test_drift_of_a_path_that_is_too_long(judge, trajudge):
    pair = as_kitti(unturned(np.arange(250))), as_kitti(unturned(1.1 * np.arange(250)))
    record = judge("drift", *pair)
    assert {k: v["pairs"] for k, v in record["per_length"].items()} == {"100": 15, "200": 5}
    assert record["per_length"]["100"]["t_rel_percent"] == pytest.approx(10.1)
    assert "no segments" in trajudge.refusal("drift", "ref", "est", "--lengths", 300)

    x = np.array([0, 5, 6, 7, 8])
    record = judge("drift", unturned(x), unturned(1.1 * x), "--subtrajectories", "--lengths", 1)
    assert (record["pairs"], record["stats"]["t_rel_percent"]) == (3, pytest.approx(10))


@pytest.mark.parametrize("unused", [0, 1e6])
def test_nees_of_a_filter_in_the_plane(judge, trajudge, unused):
    """AMCL gives the axes that it does not estimate a variance of 0, and odometry a huge one."""
    errors = np.random.default_rng(0).normal(size=(4000, 3)) * 0.1
    estimate = unturned(np.arange(4000))
    truth = estimate.copy()
    truth[:, 1:3] += errors[:, :2]
    truth[:, 4:] = Rotation.from_rotvec(errors * [0, 0, 1]).as_quat()
    covariance = [unused, 0, 0, unused, 0, 0.01, 0.01, 0, 0, 0.01, 0, unused]
    record = judge("nees", truth, np.c_[estimate, np.tile(covariance, (4000, 1))])
    for quantity, degrees in (("position", 2), ("orientation", 1)):
        assert record[quantity]["degrees"] == degrees
        assert record[quantity]["mean"] == pytest.approx(degrees, abs=0.1)
        assert record[quantity]["share_above"] == pytest.approx(0.025, abs=0.01)
        assert record[quantity]["share_below"] == pytest.approx(0.025, abs=0.01)
    assert trajudge("nees", "ref", "est").stdout.count("about consistent") == 2


def test_nees_of_a_consistent_filter(judge):
    rng = np.random.default_rng(0)
    estimate = wander(np.arange(4000) / 20)
    sigma = np.array([0.01, 0.02, 0.05])
    truth = estimate.copy()
    truth[:, 1:4] += rng.normal(size=(4000, 3)) * sigma
    wobble = Rotation.from_rotvec(rng.normal(size=(4000, 3)) * sigma[::-1])
    truth[:, 4:] = (Rotation.from_quat(truth[:, 4:]) * wobble).as_quat()
    upper = np.triu_indices(3)
    covariances = np.tile([*np.diag(sigma[::-1] ** 2)[upper], *np.diag(sigma**2)[upper]], (4000, 1))
    covariances[7] = 0
    record = judge("nees", disturbed(truth, 1, noise=0), np.c_[estimate, covariances], "-a")
    for quantity in ("position", "orientation"):
        assert record[quantity]["mean"] == pytest.approx(3, abs=0.15)
        assert record[quantity]["share_above"] == pytest.approx(0.025, abs=0.01)
        assert record[quantity]["skipped"] == 1


@pytest.mark.parametrize("first", [0, 1])
def test_matrices_with_an_index_may_skip_frames(judge, first):
    indexed = np.c_[np.arange(600) + first, as_kitti(PATH)][[0, 5, 6, 40, 599]]
    record = judge("ape", as_kitti(PATH), indexed)
    assert (record["pairs"], record["stats"]["max"]) == (5, 0)


def test_an_offset_needs_stamps(trajudge, tmp_path):
    names = save(tmp_path, ref=as_kitti(PATH), est=as_kitti(PATH))
    assert "no stamps" in trajudge.refusal("ape", *names, "--t_offset", 1)


def test_many_estimates_make_one_table(trajudge, tmp_path):
    names = save(tmp_path, ref=PATH, **{"=a,b": disturbed(PATH, 1), "c_&|": disturbed(PATH, 2)})
    rmse = [record["stats"]["rmse"] for record in trajudge.records("ape", *names, "-a")]
    markdown = trajudge("ape", *names, "-a", "--format", "markdown", "--save_table", "t.csv").stdout
    assert rf"| c\_\&\| | 600 | {rmse[1]:.6f} |" in markdown
    assert r"c\_\&" in trajudge("ape", *names, "--format", "latex").stdout
    rows = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert [(row["estimate"], float(row["rmse"])) for row in rows] == [
        ("'=a,b", rmse[0]),
        ("c_&|", rmse[1]),
    ]
    trajudge("ape", *names, "-a", "--fail-above", f"rmse={max(rmse)}")
    trajudge("ape", *names, "-a", "--fail-above", f"rmse={min(rmse)}", status=1)


def test_merged_results_pool_their_errors(trajudge, tmp_path):
    names = save(tmp_path, ref=unturned([0, 0]), a=unturned([1, 1]), b=unturned([7, 7]))
    trajudge("ape", *names, "--save_results", "r.zip")
    stats = trajudge.records("res", "r_a.zip", "r_b.zip", "--merge")[0]["stats"]
    assert (stats["rmse"], stats["max"], stats["std"]) == (5, 7, 3)


def test_a_config_file_overrides_the_command_line(judge, trajudge, tmp_path):
    config = {"align": False, "motion_filter": [0.5, 20], "delta": 2, "t_end": None, "plot": False}
    (tmp_path / "c.json").write_text(json.dumps(config))
    pair = PATH, disturbed(PATH, 1)
    expected = judge("rpe", *pair, "-d", 2, "--motion_filter", 0.5, 20)
    assert judge("rpe", *pair, "-a", "-d", 5, "-c", "c.json") == expected
    assert "c.json" in trajudge.refusal("ape", "ref", "est", "-c", "c.json")


def test_no_input_is_overwritten(trajudge, tmp_path):
    names = save(tmp_path, **{"a.tum": PATH, "b.txt": PATH})
    trajudge.refusal("traj", "a.tum", "--save_as_tum", "--no_warnings")
    trajudge.refusal("ape", *names, "--save_results", "a.tum")
    trajudge("traj", "b.txt", "--save_as_kitti")
    assert "exists already" in trajudge.refusal("traj", "b.txt", "--save_as_kitti")
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "a.tum"), PATH)


@pytest.mark.parametrize(
    "flags", ["--rerun", "--map_tile epsg:32632", "-a --align_origin", "--change_unit deg"]
)
def test_flags_that_cannot_be_honoured_are_refused(trajudge, tmp_path, flags):
    trajudge.refusal("ape", *save(tmp_path, ref=PATH, est=PATH), *flags.split())


def test_a_position_is_not_taken_for_the_time(trajudge, tmp_path):
    # x y z qx qy qz qw and a joint: the four columns from the fifth are of unit length too.
    rows = [[0.1 * np.sin(i), 0.2, 0.8, 0.01, 0, 0.6, 0.8, 0.02, 0.5] for i in range(50)]
    np.savetxt(tmp_path / "base.csv", rows, delimiter=",")
    assert "no time" in trajudge.refusal("traj", "base.csv")


def test_large_tables_give_the_same_on_two_threads(judge):
    reference = wander(np.arange(20_000) / 100)
    pair = reference, disturbed(reference, seed=1)
    record = judge("ape", *pair, "-a", "--threads", 2)
    assert record["pairs"] == len(reference)
    assert record == judge("ape", *pair, "-a", "--threads", 1)


def test_a_clock_offset_is_found_among_uneven_stamps(judge):
    t = np.r_[np.arange(3000) / 200, 15 + np.arange(200) / 10, 35 + np.arange(900) / 60]
    estimate = disturbed(wander(np.arange(40, 900) / 20), 1, noise=0)
    estimate[:, 0] -= 7.25
    record = judge("ape", wander(t), estimate, "--t_offset", "auto", "-a")
    assert record["t_offset"] == pytest.approx(7.25, abs=0.002)
