"""Smoothness as terms of your own least-squares problem.

A Jacobian has these columns for each frame: 6 for a floating base, perturbed as T·Exp(δ) with
translation first, then one for each joint. A base pose is x, y, z, qx, qy, qz, qw.
"""

import threading
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Array, Shape, as_array, optional_array
from ._results import optional_module

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

NOTHING = np.empty(0)


def _or_nothing(name: str, value: ArrayLike | None, *shapes: Shape) -> Array:
    return NOTHING if value is None else as_array(name, value, *shapes)


def _state(q: ArrayLike, base: ArrayLike | None) -> tuple[Array, Array]:
    return as_array("q", q, ("J",)), _or_nothing("base", base, (7,))


class SmoothnessTask:
    """Keeps a configuration near the previous one: rows for the joints, then six for a base.

    Args:
        weight: For all joints, or (J,).
        base_weight: For all six, or (6,); by default the first weight.
        warmup_frames: Weights grow from 0 over so many frames.

    A pickle holds these, and no previous configuration.
    """

    def __init__(
        self,
        weight: ArrayLike = 1.0,
        *,
        base_weight: ArrayLike | None = None,
        warmup_frames: int = 0,
    ) -> None:
        joints = as_array("weight", weight, (), ("J",))
        self.__setstate__(
            (joints, _or_nothing("base_weight", base_weight, (), (6,)), warmup_frames)
        )

    def __getstate__(self) -> tuple[Array, Array, int]:
        return self._options

    def __setstate__(self, options: tuple[Array, Array, int]) -> None:
        self._options = options
        self._task = _core.SmoothnessTask(*options)

    def set_previous(self, q: ArrayLike, base: ArrayLike | None = None) -> None:
        """Sets what to stay near, and counts one frame. Until then there are no rows."""
        self._task.set_previous(*_state(q, base))

    def reset(self) -> None:
        """Forgets the previous configuration, and starts the warm-up again."""
        self._task.reset()

    @property
    def weights(self) -> Array:
        """The factor on each row."""
        return self._task.weights()

    def residual(
        self, q: ArrayLike, base: ArrayLike | None = None, *, weighted: bool = True
    ) -> Array:
        """At (J,) joints and a (7,) base."""
        return self._task.residual(*_state(q, base), bool(weighted))

    def jacobian(
        self, q: ArrayLike, base: ArrayLike | None = None, *, weighted: bool = True
    ) -> "csr_matrix":
        """That of `residual`. It needs SciPy."""
        arrays, shape = self._task.jacobian(*_state(q, base), bool(weighted))
        return optional_module("scipy.sparse").csr_matrix(arrays, shape=shape)


class TrajectorySmoothnessTask:
    """Penalises the finite differences of a whole trajectory.

    Args:
        q, base: (N, J) joints and (N, 7) poses of the shape to expect.
        order: Of the differences.
        dt: Seconds between frames.
        weight: For all, (J,), or (N - order, J).
        reference: (N, J) joints that are subtracted first.
        base_weight: For all six, or (6,). Without it the base has no rows. It needs order 1.
        smooth_boundary: If false, the first and last whole difference weigh 0.
        history: At least order - 1 frames that end just before the first.
        hold_frames: So many copies of each end frame continue the trajectory.
    """

    def __init__(
        self,
        q: ArrayLike,
        base: ArrayLike | None = None,
        *,
        order: int = 1,
        dt: float = 1.0,
        weight: ArrayLike = 1.0,
        reference: ArrayLike | None = None,
        base_weight: ArrayLike | None = None,
        smooth_boundary: bool = True,
        history: ArrayLike | None = None,
        hold_frames: int = 0,
    ) -> None:
        joints = as_array("q", q, ("N", "J"))
        frames, width = joints.shape
        options = {
            "order": order,
            "dt": dt,
            "weight": np.atleast_2d(
                as_array("weight", weight, (), (width,), (frames - order, width))
            ),
            "reference": optional_array("reference", reference, joints.shape),
            "base_weight": optional_array("base_weight", base_weight, (), (6,)),
            "smooth_boundary": bool(smooth_boundary),
            "history": optional_array("history", history, ("H", width)),
            "hold_frames": hold_frames,
        }
        self.__setstate__((joints, _or_nothing("base", base, (frames, 7)), options))

    def __getstate__(self) -> tuple[Array, Array, dict[str, Any]]:
        return self._setup

    def __setstate__(self, setup: tuple[Array, Array, dict[str, Any]]) -> None:
        self._setup = setup
        self._task = _core.TrajectorySmoothnessTask(*setup)
        self._lock = threading.Lock()

    def _state(self, q: ArrayLike, base: ArrayLike | None) -> tuple[Array, Array]:
        shape = self._setup[0].shape
        return as_array("q", q, shape), _or_nothing("base", base, (shape[0], 7))

    @property
    def weights(self) -> Array:
        """The factor on each row, without the power of dt."""
        return self._task.weights()

    def residual(
        self, q: ArrayLike, base: ArrayLike | None = None, *, weighted: bool = True
    ) -> Array:
        """A block of J rows for each frame but the first, then the rows of the base."""
        return self._task.residual(*self._state(q, base), bool(weighted))

    def jacobian(
        self, q: ArrayLike, base: ArrayLike | None = None, *, weighted: bool = True
    ) -> "csr_matrix":
        """That of `residual`. It needs SciPy."""
        with self._lock:
            arrays, shape = self._task.jacobian(*self._state(q, base), bool(weighted))
        return optional_module("scipy.sparse").csr_matrix(arrays, shape=shape)
