"""The smoother and the smoothness terms from Python."""

import pickle

import numpy as np
import pytest
import scipy.sparse
from scenes import jittery_joints

import trajudge as tj


def test_arrays_and_files_give_what_the_command_gives(trajudge, tmp_path):
    t, q = jittery_joints()
    file = tmp_path / "in.csv"
    np.savetxt(file, np.column_stack([t, q]), delimiter=",", header="t,hip,knee", comments="")
    (record,) = trajudge.records(
        "smooth", file, "-o", "out.csv", "--cutoff", 5, "--max-velocity", 4
    )
    expected = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)[:, 1:]

    result = tj.smooth(t, q, cutoff=5.0, order=3, max_velocity=4)
    assert result.joints == pytest.approx(expected, abs=1e-9)
    assert {contact.quantity for contact in result.contacts} == {"velocity"}
    from_file = tj.smooth_file(
        file, tmp_path / "mine.csv", cutoff=5, max_velocity=4, report=tmp_path / "page.html"
    )
    assert "knee" in (tmp_path / "page.html").read_text()
    assert from_file.record == record
    assert list(from_file.to_dataframe()) == ["t", "hip", "knee"]
    assert (tmp_path / "mine.csv").read_text() == (tmp_path / "out.csv").read_text()


def test_given_weights_solve_the_least_squares_problem():
    t, q = jittery_joints()
    differences = 0.01 * np.diff(np.eye(len(t)), 2, axis=0) / 0.01**2
    expected = np.linalg.solve(np.eye(len(t)) + differences.T @ differences, q[:, 0])
    assert tj.smooth(t, q[:, 0], weights=(1, 0, 0.01, 0)).joints == pytest.approx(
        expected, abs=1e-8
    )


def test_limits_for_each_joint_and_angles_that_wrap():
    t, q = jittery_joints()
    q[:, 1] = np.mod(6 * t, 2 * np.pi)
    joints = tj.smooth(t, q, cutoff=5, upper=[0.5, np.inf], continuous=[1]).joints
    assert joints[:, 0].max() == pytest.approx(0.5)
    assert joints[:, 1] == pytest.approx(6 * t)
    assert tj.roughness(t, joints).peak_velocity[1] == pytest.approx(6)
    with pytest.raises(ValueError, match=r"upper must have the shape \(\) or \(2,\)"):
        tj.smooth(t, q, upper=[1, 2, 3])


def test_a_base_alone_and_a_stream():
    t, q = jittery_joints()
    # Along one line, a base is as a joint.
    base = np.outer(q[:, 0], [1, 0, 0, 0, 0, 0, 0]) + np.array([0, 0, 0, 0, 0, 0, 1])
    expected = tj.smooth(t, q, cutoff=5).joints
    assert tj.smooth(t, base=base, cutoff=5).base[:, 0] == pytest.approx(expected[:, 0], abs=1e-6)

    stream = pickle.loads(pickle.dumps(tj.StreamingSmoother(2, rate=100, cutoff=5, lag=4)))
    frames = [stream.push(*frame) for frame in zip(t, q, strict=True)]
    assert frames[3] is None
    assert frames[-1][0] == t[-5]
    assert frames[-1][1] == pytest.approx(expected[-5], abs=1e-6)


def test_the_trajectory_term_has_a_sparse_jacobian():
    _, q = jittery_joints()
    task = pickle.loads(
        pickle.dumps(tj.TrajectorySmoothnessTask(q, order=2, dt=0.5, weight=[1, 3]))
    )
    residual = task.residual(q)
    assert residual.reshape(-1, 2)[1:] == pytest.approx(np.diff(q, 2, axis=0) * [4, 12])
    jacobian = task.jacobian(q)
    assert scipy.sparse.issparse(jacobian)
    task.jacobian(q, weighted=False)
    assert jacobian @ q.ravel() == pytest.approx(residual)


def test_the_frame_term_keeps_near_the_previous_configuration():
    task = tj.SmoothnessTask([2, 3], base_weight=5)
    assert task.residual([1, 1]).size == 0
    task.set_previous([1, 1], (0, 0, 0, 0, 0, 0, 1))
    state = [2, 2], (0.1, 0, 0, 0, 0, 0, 2)
    assert task.residual(*state) == pytest.approx([2, 3, 0.5, 0, 0, 0, 0, 0])
    assert task.jacobian(*state).toarray()[:2, 6:] == pytest.approx(np.diag([2, 3]))
