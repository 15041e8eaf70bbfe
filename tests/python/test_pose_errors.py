"""Pose errors from Python."""

import numpy as np
import pytest
from scenes import circle_and_estimate, write_with_covariances
from scipy.spatial.transform import Rotation

import trajudge as tj


@pytest.fixture
def files(tmp_path):
    for name, poses in zip(("ref.txt", "est.txt"), circle_and_estimate(), strict=True):
        np.savetxt(tmp_path / name, poses)
    return tmp_path / "ref.txt", tmp_path / "est.txt"


@pytest.mark.parametrize(
    ("tool", "options", "flags"),
    [
        ("ape", {}, ""),
        ("ape", {"align": True, "correct_scale": True, "n_to_align": 99}, "-a -s --n_to_align 99"),
        ("ape", {"align": "yaw", "relation": "angle_deg"}, "--align_yaw -r angle_deg"),
        ("ape", {"align": "origin", "unit": "cm"}, "--align_origin --change_unit cm"),
        ("ape", {"relation": "weighted", "rotation_weight": 4}, "-r weighted --lambda 4"),
        ("ape", {"relation": "se3_log", "downsample": 50}, "-r se3_log --downsample 50"),
        ("ape", {"motion_filter": (9, 20), "t_end": 30}, "--motion_filter 9 20 --t_end 30"),
        ("ape", {"project_to_plane": "xz", "t_start": 9}, "--project_to_plane xz --t_start 9"),
        ("ape", {"t_offset": 0.13, "t_max_diff": 0.05}, "--t_offset 0.13 --t_max_diff 0.05"),
        ("ape", {"sync_method": "interpolation"}, "--sync_method interpolation"),
        ("rpe", {"per_axis": True}, "--per_axis"),
        ("rpe", {"delta": 5, "delta_unit": "m", "all_pairs": True}, "-d 5 -u m --all_pairs"),
        ("rpe", {"delta": 2, "delta_unit": "s", "relation": "full"}, "-d 2 -u s -r full"),
        ("rpe", {"delta": 20, "delta_unit": "d"}, "-d 20 -u d"),
        ("drift", {"lengths": np.array([10.0, 20.0])}, "--lengths 10,20"),
    ],
)
def test_files_and_arrays_give_what_the_command_gives(trajudge, files, tool, options, flags):
    (record,) = trajudge.records(tool, *files, *flags.split())
    judge = getattr(tj, tool)
    assert judge(*files, **options).record == record
    arrays = [np.loadtxt(file) for file in files]
    assert judge(*arrays, **options).stats == record["stats"]
    assert judge(files[0], tj.read_poses(files[1]), **options).stats == pytest.approx(
        record["stats"]
    )


def matrices(poses):
    result = np.tile(np.eye(4), (len(poses), 1, 1))
    result[:, :3, :3], result[:, :3, 3] = (
        Rotation.from_quat(poses[:, 4:]).as_matrix(),
        poses[:, 1:4],
    )
    return result


@pytest.mark.parametrize(
    "form",
    [
        lambda poses: poses[:, 1:],
        lambda poses: poses[:, :4],
        lambda poses: poses[:, 1:4],
        matrices,
        lambda poses: matrices(poses)[:, :3],
        lambda poses: matrices(poses)[:, :3].reshape(-1, 12),
    ],
)
def test_each_form_of_array_gives_the_distances(form):
    reference, estimate = circle_and_estimate()
    result = tj.ape(form(reference), form(estimate))
    distances = np.linalg.norm((reference - estimate)[:, 1:4], axis=1)
    assert result.errors == pytest.approx(distances)
    if result.rotation_deg.size:
        assert result.rotation_deg == pytest.approx(tj.ape(reference, estimate).rotation_deg)


def test_the_aligned_estimate_comes_back():
    reference, _ = circle_and_estimate()
    result = tj.ape(reference, reference + np.array([0, 5, 6, 7, 0, 0, 0, 0]), align=True)
    assert result.estimate.to_array() == pytest.approx(reference, abs=1e-9)


def test_a_lost_pose_is_named_and_bad_arguments_are_refused():
    reference, estimate = circle_and_estimate()
    estimate[7, 2] = np.nan
    with pytest.warns(tj.InputWarning, match=r"estimate\[7\]: dropped 1 row"):
        assert len(tj.ape(reference, estimate).errors) == len(reference) - 1
    with pytest.raises(ValueError, match=r"estimate must have the shape \(N, 8\)"):
        tj.ape(reference, estimate.T)
    with pytest.raises(ValueError, match="not a rotation"):
        tj.ape(matrices(reference), 2 * matrices(reference))
    with pytest.raises(ValueError, match="align: 'se3' is none of"):
        tj.ape(reference, reference, align="se3")
    with pytest.raises(TypeError, match="'aling'"):
        tj.ape(reference, reference, aling=True)


def test_nees_is_that_of_the_command(trajudge, tmp_path):
    files = write_with_covariances(tmp_path)
    assert [tj.nees(*files).record] == trajudge.records("nees", *files)


def test_topics_of_a_bag(trajudge, files, tmp_path):
    trajudge("traj", *files, "--save_as_bag2")
    (bag,) = [path for path in tmp_path.iterdir() if path not in files]
    reference, estimate = sorted((topic.name for topic in tj.read_topics(bag)), reverse=True)
    result = tj.ape((bag, reference), (bag, estimate))
    assert result.stats == pytest.approx(tj.ape(*files).stats)


def test_the_columns_and_the_time_unit_of_either_table_can_be_named(files, tmp_path):
    reordered = np.loadtxt(files[1])[:, [0, 1, 2, 3, 7, 4, 5, 6]] * [1000, *[1] * 7]
    np.savetxt(tmp_path / "other.txt", reordered)
    named = {"est_columns": ["t", "x", "y", "z", "qw", "qx", "qy", "qz"], "est_time_unit": "ms"}
    other = tj.ape(files[0], tmp_path / "other.txt", relation="full", **named)
    assert other.stats == pytest.approx(tj.ape(*files, relation="full").stats)


@pytest.mark.parametrize("columns", [slice(8), slice(1, 8), slice(4), slice(1, 4)])
def test_a_bad_row_changes_nothing_in_the_others(columns):
    poses = circle_and_estimate()[1][:, columns]
    with pytest.warns(tj.InputWarning, match="dropped 1 row"):
        (flawed,) = tj.traj(np.vstack([poses, np.nan * poses[0]])).poses
    assert tj.traj(poses).poses[0].to_array().tolist() == flawed.to_array().tolist()


@pytest.mark.parametrize("row", [0, 127, 128, 598])
@pytest.mark.parametrize(("column", "value"), [(0, np.nan), (2, np.inf), (5, np.nan)])
def test_a_bad_value_is_found_in_any_row(row, column, value):
    poses = circle_and_estimate()[0][:599]
    poses[row, column] = value
    with pytest.warns(tj.InputWarning, match=rf"\[{row}\]: dropped 1 row"):
        assert len(tj.traj(poses).poses[0]) == 598
