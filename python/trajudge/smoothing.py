"""The nearest smooth motion."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Array, Path, as_array, as_number, choice, optional_array
from .errors import Error
from .smoothed import Contact, Glitch, Roughness, Smoothed, SmoothedFile

LIMITS = ("lower", "upper", "max_velocity", "max_acceleration", "max_jerk")


def smooth(
    t: ArrayLike,
    q: ArrayLike | None = None,
    *,
    base: ArrayLike | None = None,
    cutoff: float | None = None,
    order: int = 3,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    max_velocity: ArrayLike | None = None,
    max_acceleration: ArrayLike | None = None,
    max_jerk: ArrayLike | None = None,
    continuous: Sequence[int] = (),
    weights: ArrayLike | None = None,
    pin_start: int = 0,
    pin_end: int = 0,
    reject_glitches: bool = False,
    report: Path | None = None,
    threads: int = 1,
) -> Smoothed:
    """The motion that best trades staying near the input against being smooth.

    Args:
        t: (N,) rising seconds.
        q: (N, J) or (N,) joints, in rad or m. NaN marks a missing value.
        base: (N, 7) poses of a floating base: x, y, z, qx, qy, qz, qw.
        cutoff: The frequency in Hz that is halved; by default chosen from the data.
        order: Penalise velocity (1), acceleration (2) or jerk (3).
        lower, upper, max_velocity, max_acceleration, max_jerk: Hard limits, for all joints or (J,).
        continuous: The indices of angles without end stops, which are unwrapped.
        weights: (4,) or (J, 4) factors on the distance from the input, the velocity, the
            acceleration and the jerk, in place of the cutoff.
        pin_start, pin_end: So many first and last frames stay as they are.
        reject_glitches: Treat samples far off their neighbours as missing.
        report: A file for the HTML page of the result.
        threads: At most so many; 0 is one per core.
    """
    if q is None and base is None:
        raise Error("give q, base or both")
    times = as_array("t", t, ("N",))
    frames = len(times)
    values = np.empty((frames, 0)) if q is None else as_array("q", q, (frames, "J"), (frames,))
    limits = lower, upper, max_velocity, max_acceleration, max_jerk
    joints, *rest = _core.smooth_arrays(
        t=times,
        q=values,
        base=optional_array("base", base, (frames, 7)),
        joints=_joint_table(math.prod(values.shape[1:]), continuous, limits, weights),
        cutoff=cutoff,
        order=order,
        pin_start=pin_start,
        pin_end=pin_end,
        reject_glitches=bool(reject_glitches),
        report=report,
        threads=threads,
    )
    return Smoothed(times.copy(), joints.reshape(values.shape), *_evidence(*rest))


def _joint_table(
    count: int, continuous: Sequence[int], limits: tuple[Any, ...], weights: ArrayLike | None
) -> Array | None:
    """The rows that the extension reads as JointRow, or None if all are at their defaults."""
    if weights is None and len(continuous) == 0 and set(map(type, limits)) == {type(None)}:
        return None
    table = np.tile([0, -np.inf, np.inf, np.inf, np.inf, np.inf, np.nan, 0, 0, 0], (count, 1))
    try:
        table[list(continuous), 0] = 1
    except IndexError:
        raise Error(f"continuous must be indices of the {count} joints, not {continuous}") from None
    for column, (name, limit) in enumerate(zip(LIMITS, limits, strict=True), 1):
        if limit is not None:
            table[:, column] = as_array(name, limit, (), (count,))
    if weights is not None:
        table[:, 6:] = as_array("weights", weights, (4,), (count, 4))
    return table


def _evidence(
    base: Array | None, cost: float, cutoff: float | None, contacts: Any, glitches: Any
) -> tuple[Array | None, float, float | None, list[Contact], list[Glitch]]:
    return (
        base,
        cost,
        cutoff,
        contacts and list(map(Contact._make, contacts)),
        glitches and list(map(Glitch._make, glitches)),
    )


def smooth_file(
    path: Path,
    output: Path | None = None,
    *,
    urdf: Path | None = None,
    problem: Path | None = None,
    report: Path | None = None,
    rate: float | None = None,
    time_unit: str | None = None,
    quaternion: str | None = None,
    joints: Sequence[str] = (),
    continuous: Sequence[str] = (),
    cutoff: float | None = None,
    order: int = 3,
    max_velocity: float | None = None,
    max_acceleration: float | None = None,
    max_jerk: float | None = None,
    pin_start: int = 0,
    pin_end: int = 0,
    reject_glitches: bool = False,
    threads: int = 1,
) -> SmoothedFile:
    """Smooths a table, .npy or .npz file, as `trajudge smooth` does.

    Args:
        output: A file for the result, in the form of the input.
        urdf: A robot whose limits are to hold.
        problem: A file of weights, pins and limits for each joint.
        report: A file for the HTML page of the result.
        rate: Frames per second, for a file without time.
        quaternion: "xyzw" or "wxyz", where its columns have no names.
        joints: The names of the only columns to take as joints.
        continuous: The names of the joints to unwrap.

    The other arguments are those of `smooth`.
    """
    t, (values, *rest), record, text = _core.smooth_file(
        path=path,
        output=output,
        urdf=urdf,
        problem=problem,
        report=report,
        rate=rate,
        time_unit=time_unit,
        w_first=quaternion and bool(choice("quaternion", quaternion, ("xyzw", "wxyz"))),
        joints=joints,
        continuous=continuous,
        cutoff=cutoff,
        order=order,
        max_velocity=max_velocity,
        max_acceleration=max_acceleration,
        max_jerk=max_jerk,
        pin_start=pin_start,
        pin_end=pin_end,
        reject_glitches=bool(reject_glitches),
        threads=threads,
    )
    return SmoothedFile(t, values, *_evidence(*rest), record, text)


def roughness(t: ArrayLike, q: ArrayLike) -> Roughness:
    """Measures (N, J) or (N,) joints at (N,) rising times."""
    times = as_array("t", t, ("N",))
    if len(times) == 0 or not np.all(times[1:] > times[:-1]):
        raise Error("t must have a value, and must rise")
    return Roughness(*_core.roughness(times, as_array("q", q, (len(times), "J"), times.shape)).T)


class StreamingSmoother:
    """Smooths frames as they arrive. Each is what `smooth` would give for all frames so far.

    Args:
        joints: How many there are.
        rate: The usual frame rate in Hz; stamps may be uneven.
        lag: How many frames the output trails the input.

    The other arguments are those of `smooth`. A pickle holds them, and no frames.
    """

    def __init__(
        self,
        joints: int,
        *,
        rate: float,
        cutoff: float,
        order: int = 3,
        lag: int = 0,
        continuous: Sequence[int] = (),
    ) -> None:
        options = {"rate": rate, "cutoff": cutoff, "order": order, "lag": lag}
        self.__setstate__(options | {"joints": joints, "continuous": continuous})

    def __getstate__(self) -> dict[str, Any]:
        return self._options

    def __setstate__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._smoother = _core.StreamingSmoother(options)

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self._options.items())
        return f"StreamingSmoother({given})"

    def push(self, t: float, q: ArrayLike) -> tuple[float, Array] | None:
        """Takes a frame, and gives the time and joints of the one `lag` before it, if any."""
        return self._smoother.push(as_number("t", t), as_array("q", q, (self._options["joints"],)))

    def look_back(self, age: int) -> tuple[float, Array] | None:
        """The frame `age` frames before the newest, if that is within the lag."""
        if age < 0:
            raise Error(f"age must be 0 or more, not {age}")
        return self._smoother.look_back(age)
