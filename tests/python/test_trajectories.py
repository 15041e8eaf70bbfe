"""traj and res from Python."""

import numpy as np
import pytest
from scenes import circle_and_estimate

import trajudge as tj


@pytest.fixture
def files(tmp_path):
    for name, poses in zip(("ref.txt", "est.txt"), circle_and_estimate(), strict=True):
        np.savetxt(tmp_path / name, poses)
    np.savetxt(tmp_path / "shift.txt", np.eye(4) + np.eye(4, k=3))
    return tmp_path / "ref.txt", tmp_path / "est.txt"


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"align": True, "correct_scale": True}, "-as"),
        ({"sync": True, "downsample": 50}, "--sync --downsample 50"),
        ({"project_to_plane": "xz", "t_offset": 2}, "--project_to_plane xz --t_offset 2"),
        ({"transform_right": "shift.txt"}, "--transform_right shift.txt"),
        (
            {"transform_left": "shift.txt", "invert_transform": True},
            "--transform_left shift.txt --invert_transform",
        ),
    ],
)
def test_traj_gives_what_the_command_gives(trajudge, files, monkeypatch, options, flags):
    monkeypatch.chdir(trajudge.folder)
    reference, estimate = files
    records = trajudge.records("traj", estimate, "--ref", reference, *flags.split())
    assert tj.traj(estimate, ref=reference, **options).records == records
    arrays = tj.traj(np.loadtxt(estimate), ref=np.loadtxt(reference), **options)
    assert [one["name"] for one in arrays.records] == ["trajectory_0", "reference"]
    assert [one["length"] for one in arrays.records] == [one["length"] for one in records]
    assert arrays.poses[0].positions[-1].tolist() == records[0]["pos_end"]


def test_traj_saves_arrays_and_replaces_nothing_unasked(tmp_path):
    poses = circle_and_estimate()[0]
    options = {"merge": False, "save_as": "tum", "output_dir": tmp_path}
    first, second = tj.traj(poses[:300], poses[300:], **options).written
    assert tj.traj(second, first, merge=True).poses[0].to_array() == pytest.approx(poses)
    with pytest.raises(tj.Error, match="exists already"):
        tj.traj(poses, **options)
    with pytest.raises(tj.Error, match="overwrite the input"):
        tj.traj(first, overwrite=True, **options)
    assert len(tj.read_poses(first)) == 300
    tj.traj(poses, overwrite=True, **options)
    assert len(tj.read_poses(first)) == 600


def test_res_compares_saved_results_as_the_command_does(trajudge, files, tmp_path):
    zips = tmp_path / "plain.zip", tmp_path / "halved.zip"
    plain = tj.ape(*files, save_results=zips[0])
    tj.ape(*circle_and_estimate(), downsample=300, save_results=zips[1])
    results = tj.res(*zips)
    assert results.records == trajudge.records("res", *zips)
    assert results.errors[0].tolist() == plain.errors.tolist()
    assert len(tj.res(*zips, merge=True).errors[0]) == 900
    with pytest.raises(tj.Error, match="overwrite the input"):
        tj.ape(*files, save_results=files[0])
