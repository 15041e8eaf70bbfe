"""The smooth command, against reference cases, real motions and SciPy."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.spatial.transform import Rotation

CASES = (
    "joints_order2 joints_mixed_pinned joints_irregular joints_continuous joints_stiff_1khz "
    "base_order1 base_order2_pinned base_order3 limits_box limits_velocity g1_real"
)
G1 = "g1_29dof_mode_15.urdf"
ARM = """<robot name="arm">
<joint name="shoulder" type="revolute"><parent link="base"/><child link="upper"/>
  <axis xyz="0 0 1"/><limit lower="-0.8" upper="0.8" velocity="4"/></joint>
<joint name="elbow" type="continuous"><parent link="upper"/><child link="lower"/>
  <origin xyz="0.5 0 0"/><axis xyz="0 0 2"/></joint>
<joint name="wrist" type="fixed"><parent link="lower"/><child link="hand"/>
  <origin xyz="0.3 0 0"/></joint>
</robot>"""


def load(path):
    return np.loadtxt(path, delimiter=",", skiprows=int(path.read_text()[0].isalpha()))


def save(path, table, header):
    np.savetxt(path, table, delimiter=",", header=header, comments="", fmt="%.17g")


def differences(t, x, order):
    for p in range(1, order + 1):
        x = p * np.diff(x, axis=0) / (t[p:] - t[:-p])[:, None]
    return x


@pytest.fixture
def arm(tmp_path):
    """Writes arm.urdf and arm.csv, and returns the table."""
    t = np.arange(120) / 100
    noise = np.random.default_rng(1).normal(0, 0.01, (120, 2))
    table = np.column_stack([t, np.column_stack([np.sin(6 * t), np.cos(4 * t)]) + noise])
    (tmp_path / "arm.urdf").write_text(ARM)
    save(tmp_path / "arm.csv", table, "t,shoulder,elbow")
    return table


@pytest.mark.parametrize("name", CASES.split())
def test_reference_case(trajudge, shared, tmp_path, name):
    path = shared / f"cases/smooth/{name}.json"
    case = json.loads(path.read_text())
    given = path.with_name(case["input"])
    [record] = trajudge.records("smooth", given, "--problem", path, "-o", "out.csv")
    result, expected = load(tmp_path / "out.csv"), load(path.with_name(case["solution"]))
    if "base_weights" in case:
        result[:, 4:8] *= np.sign(np.sum(result[:, 4:8] * expected[:, 4:8], axis=1))[:, None]
    assert np.abs(result - expected).max() <= case["solution_tolerance"] / 2
    assert record["cost"] == pytest.approx(case["cost"], rel=1e-8)


@pytest.mark.parametrize(
    ("name", "urdf", "flags"),
    [
        ("g1_spin_karate", G1, []),
        ("g1_jazz_walk", G1, []),
        ("g1_karate_glitches", G1, []),
        ("g1_karate_glitches", G1, ["--reject-glitches"]),
        ("g1_fence_headerless", G1, ["--rate", 60]),
        ("tx40_5khz", "tx40.urdf", []),
        ("tiago_arm", None, []),
    ],
)
def test_real_motion(trajudge, shared, tmp_path, name, urdf, flags):
    folder = shared / "data/motion"
    flags = [*flags, "--urdf", folder / urdf] if urdf else flags
    [record] = trajudge.records("smooth", folder / f"{name}.csv", *flags, "-o", "out.csv")
    assert record["rms_jerk"] < record["input_rms_jerk"] / 2
    names = [joint["name"] for joint in record["joints"]]
    change = (load(tmp_path / "out.csv") - load(folder / f"{name}.csv"))[:, -len(names) :]
    for glitch in record["set_aside"]:
        if glitch["joint"] != "base":
            change[glitch["frame"], names.index(glitch["joint"])] = 0
    assert np.sqrt(np.mean(change**2, axis=0)).max() < 0.06
    if urdf:
        limits = [limit.attrib for limit in ElementTree.parse(folder / urdf).iter("limit")]
        lower, upper, speed = (
            np.array([float(limit[key]) for limit in limits])
            for key in ("lower", "upper", "velocity")
        )
        table = load(tmp_path / "out.csv")
        t = np.arange(len(table)) / 60 if "--rate" in flags else table[:, 0]
        joints = table[:, -len(limits) :]
        assert np.all((lower <= joints) & (joints <= upper))
        assert np.all(np.abs(differences(t, joints, 1)) <= speed + 1e-9)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_all_limits_give_the_optimum(trajudge, tmp_path, order):
    random = np.random.default_rng(order)
    t = np.cumsum(random.uniform(0.005, 0.015, 80))
    y = np.sin(9 * t)[:, None] + random.normal(0, 0.05, (80, 1))
    save(tmp_path / "in.csv", np.column_stack([t, y]), "t,a")
    weight, bounds = 0.02**order, [0.85, 6, 70, 3000]
    problem = {"joint_weights": {f"order{order}": weight}, "lower": -0.85, "upper": 0.85}
    (tmp_path / "p.json").write_text(json.dumps(problem))
    limits = ["--max-velocity", 6, "--max-acceleration", 70, "--max-jerk", 3000]
    trajudge("smooth", "in.csv", "--problem", "p.json", *limits, "-o", "out.csv")
    x = load(tmp_path / "out.csv")[:, 1]

    rows = np.vstack([differences(t, np.eye(80), p) / bounds[p] for p in range(4)])
    usage = rows @ x
    assert np.abs(usage).max() <= 1 + 1e-12
    # At the optimum, forces from the limits that are touched balance the slope of the cost.
    penalised = differences(t, np.eye(80), order)
    share = (t[order:] - t[:-order]) / order / np.diff(t).mean()
    slope = x - y[:, 0] + weight**2 * penalised.T @ (share * (penalised @ x))
    touched = np.abs(usage) > 1 - 1e-6
    assert nnls((rows * np.sign(usage)[:, None])[touched].T, -slope, maxiter=10_000)[1] < 1e-6


@pytest.mark.parametrize("even", [True, False])
def test_a_jerk_limit_far_below_the_noise_is_met_and_used(trajudge, tmp_path, even):
    random = np.random.default_rng(0)
    t = np.arange(10_000) / 5000 if even else np.cumsum(random.exponential(0.01, 3000))
    y = np.sin(np.outer(t, [3, 5, 7, 9])) + random.normal(0, 1e-3, (len(t), 4))
    np.save(tmp_path / "in.npy", np.column_stack([t, y]))
    flags = ["--max-jerk", 100, "--cutoff", 500 if even else 10]
    [record] = trajudge.records("smooth", "in.npy", *flags)
    assert 99 < record["peak_jerk"] <= 100


def test_urdf_limits_and_end_links(trajudge, tmp_path, arm):
    [record] = trajudge.records("smooth", "arm.csv", "--urdf", "arm.urdf", "-o", "out.csv")
    result = load(tmp_path / "out.csv")
    assert np.abs(result[:, 1]).max() == pytest.approx(0.8)

    def hand(table):
        return 0.5 * np.exp(1j * table[:, 1]) + 0.3 * np.exp(1j * (table[:, 1] + table[:, 2]))

    [link] = record["end_links"]
    assert link["change"]["largest"] == pytest.approx(np.abs(hand(result) - hand(arm)).max())
    assert {contact["quantity"] for contact in record["contacts"]} == {"position", "velocity"}
    jerk = differences(arm[:, 0], result[:, 1:], 3)
    assert record["peak_jerk"] == pytest.approx(np.abs(jerk).max())
    assert record["rms_jerk"] == pytest.approx(np.sqrt(np.mean(jerk**2)))
    assert "Limits touched" in trajudge("smooth", "arm.csv", "--urdf", "arm.urdf").stdout


def test_every_form_gives_the_same(trajudge, tmp_path, arm):
    flags = ["--cutoff", 5, "--urdf", "arm.urdf"]
    trajudge("smooth", "arm.csv", *flags, "-o", "out.csv")
    expected = load(tmp_path / "out.csv")

    np.save(tmp_path / "in.npy", np.asfortranarray(arm))
    trajudge("smooth", "in.npy", *flags, "-o", "out.npy")
    assert np.array_equal(np.load(tmp_path / "out.npy"), expected)

    names = ["elbow", "shoulder"]
    np.savez_compressed(tmp_path / "in.npz", dof_pos=arm[:, :0:-1], fps=100, joint_names=names)
    trajudge("smooth", "in.npz", *flags, "-o", "out.npz")
    with np.load(tmp_path / "out.npz") as archive:
        assert archive["dof_pos"] == pytest.approx(expected[:, :0:-1], abs=1e-7)
        assert list(archive["joint_names"]) == names

    rows = [f"{k};{np.degrees(a):.12f};{b:.12f};take 1" for k, (_, a, b) in enumerate(arm)]
    text = "\r\n".join(["Frame;Shoulder [deg];Elbow;Note", *rows]).replace(".", ",")
    (tmp_path / "in.csv").write_text(text)
    trajudge("smooth", "in.csv", *flags, "--rate", 100, "-o", "out.csv")
    fields = (tmp_path / "out.csv").read_text().splitlines()[51].replace(",", ".").split(";")
    assert (fields[0], fields[3]) == ("50", "take 1")
    assert np.radians(float(fields[1])) == pytest.approx(expected[50, 1], abs=1e-7)


def test_pose_tables_agree(trajudge, tmp_path, arm):
    t, xyz = arm[:, 0], np.column_stack([arm[:, 1:], arm[:, 0]])
    rotation = Rotation.from_rotvec(xyz * [0.1, 0.1, 5])
    q = rotation.as_quat() * np.where(np.arange(120) % 3, 1, -1)[:, None]
    np.savetxt(tmp_path / "tum.txt", np.column_stack([t, xyz, q]))
    save(tmp_path / "named.csv", np.column_stack([t, xyz, np.roll(q, 1, 1)]), "t,x,y,z,qw,qx,qy,qz")
    np.savetxt(tmp_path / "kitti.txt", np.dstack([rotation.as_matrix(), xyz]).reshape(-1, 12))
    for name in ("tum.txt", "named.csv", "kitti.txt"):
        trajudge("smooth", name, "--cutoff", 4, "--rate", 100, "-o", f"out_{name}")
    tum, named = np.loadtxt(tmp_path / "out_tum.txt"), load(tmp_path / "out_named.csv")
    assert np.all(np.sum(tum[:, 4:] * q, axis=1) > 0.99)
    assert named[:, [0, 1, 2, 3, 5, 6, 7, 4]] == pytest.approx(tum, abs=1e-9)
    matrices = np.dstack([Rotation.from_quat(tum[:, 4:]).as_matrix(), tum[:, 1:4]])
    assert np.loadtxt(tmp_path / "out_kitti.txt") == pytest.approx(
        matrices.reshape(-1, 12), abs=1e-8
    )


def test_wrapped_angles_gaps_and_flags(trajudge, tmp_path, arm):
    turn = 8 * arm[:, 0]
    table = np.column_stack([arm, np.angle(np.exp(1j * turn)), arm[:, 1] > 0])
    table[40:44, 1] = np.nan
    save(tmp_path / "in.csv", table, "t,a,b,wheel,contact")
    [record] = trajudge.records("smooth", "in.csv", "-o", "out.csv")
    result = load(tmp_path / "out.csv")
    assert record["filled"] == 4
    assert result[:, 1] == pytest.approx(np.sin(6 * arm[:, 0]), abs=0.02)
    assert result[:, 3] == pytest.approx(turn)
    assert np.array_equal(result[:, 4], table[:, 4])


@pytest.mark.parametrize(
    ("header", "rows", "flags", "words"),
    [
        ("t,shoulder,elbow", 3, [], ["too few frames"]),
        ("t,shoulder,elbwo", 120, ["--urdf", "arm.urdf"], ["does not fit", "elbwo", "elbow"]),
        ("t,hip,knee", 120, ["--urdf", "arm.urdf"], ["does not fit", "hip"]),
        ("t,a,b", 120, ["--pin-start", 2, "--max-velocity", 1], ["'a', frame 0", "velocity"]),
        ("a,b,c", 120, [], ["--rate"]),
    ],
)
def test_a_refusal_leaves_files_alone(trajudge, tmp_path, arm, header, rows, flags, words):
    save(tmp_path / "in.csv", arm[:rows], header)
    (tmp_path / "out.csv").write_text("earlier")
    message = trajudge.refusal("smooth", "in.csv", *flags, "-o", "out.csv")
    assert all(word in message for word in words), message
    assert (tmp_path / "out.csv").read_text() == "earlier"
    trajudge.refusal("smooth", "in.csv", *flags, "-o", "in.csv")
    assert np.array_equal(load(tmp_path / "in.csv"), arm[:rows])
