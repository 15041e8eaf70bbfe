"""evo as the oracle. Its commands run within this process, which saves their slow start."""

import csv
import importlib.metadata
import json
import random
import sys
import zipfile

import numpy as np
import pytest
from poses import as_kitti, disturbed, save, wander


@pytest.fixture
def evo(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))  # evo writes its settings there.
    monkeypatch.chdir(tmp_path)

    def run(tool, *arguments):
        monkeypatch.setattr(sys, "argv", [tool, *map(str, arguments), "--no_warnings", "--silent"])
        [entry] = importlib.metadata.entry_points(group="console_scripts", name=f"evo_{tool}")
        entry.load()()

    return run


def save_pair(folder, seed, form="tum"):
    rng = np.random.default_rng(seed)
    times = [np.cumsum(rng.uniform(0.5, 1.5, n)) * 20 / n for n in rng.integers(150, 400, 2)]
    reference = wander(times[0], seed)
    estimate = disturbed(wander(times[form == "tum"], seed), seed, scale=1.1)
    if form == "kitti":
        reference, estimate = as_kitti(reference), as_kitti(estimate)
    return [form, *save(folder, ref=reference, est=estimate)]


def random_flags(seed):
    pick = random.Random(seed).choice
    tool, form = pick(["ape", "rpe", "rpe"]), pick(["tum", "tum", "kitti"])
    relations = ["trans_part --change_unit mm", "trans_part", "rot_part", "full", "angle_deg"]
    relations += ["angle_rad --change_unit deg", "point_distance"]
    flags = [
        "-r " + pick(relations + ["point_distance_error_ratio"] * (tool == "rpe")),
        pick(["", "-a", "-as", "-s", "--align_origin", "-s --align_origin", "-a --n_to_align 40"]),
        pick(["", "", "--project_to_plane xy", "--project_to_plane yz"]),
    ]
    if form == "tum":
        flags += [
            pick(["", "--t_max_diff 0.03", "--t_max_diff 0.05 --sync_method interpolation"]),
            pick(["", "--t_offset 0.07", "--t_offset -0.2"]),
            pick(["", "--t_start 1700000002 --t_end 1700000017"]),
        ]
    else:
        flags += [pick(["", "--downsample 77"])]
    if tool == "rpe":
        flags += [
            pick(["", "-d 7", "-d 1.5 -u m --all_pairs", "-d 25 -u d", "-d 0.4 -u r"]),
            pick(["", "--all_pairs", "--all_pairs -t 0.3"]),
            pick(["", "--pairs_from_reference"]),
        ]
    return tool, form, " ".join(flags).split()


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        stats = json.loads(archive.read("stats.json"))
    with np.load(path) as arrays:
        return stats, {name: arrays[name] for name in arrays if not name.endswith(".json")}


@pytest.mark.parametrize("seed", range(60))
def test_random_flags_give_evos_results(trajudge, evo, tmp_path, seed):
    tool, form, flags = random_flags(seed)
    arguments = [*save_pair(tmp_path, seed, form), *flags]
    evo(tool, *arguments, "--save_results", "evo.zip")
    [record] = trajudge.records(tool, *arguments, "--save_results", "ours.zip")
    stats, arrays = members_of(tmp_path / "evo.zip")
    our_stats, our_arrays = members_of(tmp_path / "ours.zip")

    assert our_stats == record["stats"] == pytest.approx(stats, rel=1e-9, abs=1e-11)
    if "-s" in flags:  # evo saves a transform there that it did not apply.
        del arrays["alignment_transformation_sim3"]
    for name, values in arrays.items():
        np.testing.assert_allclose(our_arrays[name], values, rtol=0, atol=1e-6, err_msg=name)


def test_stretches_in_metres_are_evos_after_the_first(trajudge, evo, tmp_path):
    arguments = [*save_pair(tmp_path, 3), "-d", 1.5, "-u", "m"]
    evo("rpe", *arguments, "--save_results", "evo.zip")
    trajudge("rpe", *arguments, "--save_results", "ours.zip")
    theirs, ours = (
        members_of(tmp_path / name)[1]["error_array"] for name in ("evo.zip", "ours.zip")
    )
    np.testing.assert_allclose(ours, theirs[1:], rtol=1e-9)


def test_each_reads_the_others_results(trajudge, evo, tmp_path):
    arguments = [*save_pair(tmp_path, 1), "-a"]
    evo("ape", *arguments, "--save_results", "evo.zip")
    [ours] = trajudge.records("ape", *arguments, "--save_results", "ours.zip")
    assert trajudge.records("res", "evo.zip")[0]["stats"] == pytest.approx(ours["stats"])
    evo("res", "ours.zip", "--save_table", "table.csv")
    [row] = csv.DictReader((tmp_path / "table.csv").read_text().splitlines())
    assert float(row["rmse"]) == pytest.approx(ours["stats"]["rmse"])


@pytest.mark.parametrize(
    "flags",
    [
        "--downsample 50",
        "--motion_filter 0.8 20 --t_offset 3",
        "ref --merge --project_to_plane xy",
        "--ref ref --sync --t_max_diff 0.02",
        "--ref ref -as --t_offset 0.01",
        "--ref ref --align_origin --transform_left x.json",
        "--transform_left x.npy --invert_transform",
        "--transform_right x.txt",
        "--transform_right x.txt --propagate_transform --downsample 20",
    ],
)
def test_traj_writes_what_evo_traj_writes(trajudge, evo, tmp_path, flags):
    save_pair(tmp_path, 2)
    pose = wander(np.zeros(1))
    matrix = np.append(as_kitti(pose), [0, 0, 0, 1]).reshape(4, 4)
    np.savetxt(tmp_path / "x.txt", matrix)
    np.save(tmp_path / "x.npy", matrix * [2, 2, 2, 1])
    fields = dict(zip(["x", "y", "z", "qx", "qy", "qz", "qw"], pose[0, 1:], strict=True))
    (tmp_path / "x.json").write_text(json.dumps(fields))
    (tmp_path / "ours").mkdir()

    arguments = ["tum", "est", *flags.split(), "--save_as_tum"]
    evo("traj", *arguments)
    trajudge("traj", *arguments, "--output_dir", "ours")
    written = sorted(path.name for path in tmp_path.glob("*.tum"))
    assert written == sorted(path.name for path in (tmp_path / "ours").iterdir())
    for name in written:
        ours, theirs = np.loadtxt(tmp_path / "ours" / name), np.loadtxt(tmp_path / name)
        np.testing.assert_allclose(ours[:, 0], theirs[:, 0], rtol=0, atol=1e-6)
        np.testing.assert_allclose(as_kitti(ours), as_kitti(theirs), atol=1e-9)


@pytest.mark.parametrize("kind", ["bag", "bag2"])
def test_evo_reads_our_bags(trajudge, evo, tmp_path, kind):
    rows = wander(np.arange(4000) / 100)  # More than one chunk.
    names = save(tmp_path, ref=rows, est=disturbed(rows, 1))
    trajudge("traj", *names, f"--save_as_{kind}")
    [bag] = tmp_path.glob("2*")
    [record] = trajudge.records("ape", *names)
    evo("ape", kind, bag, "/ref", "/est", "--save_results", "evo.zip")
    assert members_of(tmp_path / "evo.zip")[0] == pytest.approx(record["stats"])
    assert trajudge.records("ape", bag, "/ref", "/est")[0]["stats"] == pytest.approx(
        record["stats"]
    )
