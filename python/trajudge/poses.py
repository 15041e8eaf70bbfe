"""Trajectories of poses in space."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Array, Path, Shape, as_array
from ._results import axes_or_new, data_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

SHAPES: tuple[Shape, ...] = (
    ("N", 8),
    ("N", 7),
    ("N", 4),
    ("N", 3),
    ("N", 12),
    ("N", 3, 4),
    ("N", 4, 4),
)


@dataclass(eq=False, repr=False)
class Poses:
    """Poses of a body in the world.

    Attributes:
        t: (N,) seconds, or None if the poses are merely in order.
        positions: (N, 3) in m.
        quaternions: (N, 4) as x, y, z, w, or None if there are only positions.
    """

    t: Array | None
    positions: Array
    quaternions: Array | None = None

    def to_array(self) -> Array:
        """The columns that there are, side by side: with all of them, the (N, 8) of a TUM file."""
        positions = as_array("positions", self.positions, ("N", 3))
        count, parts = len(positions), [positions]
        if self.t is not None:
            parts.insert(0, as_array("t", self.t, (count,)))
        if self.quaternions is not None:
            parts.append(as_array("quaternions", self.quaternions, (count, 4)))
        return np.column_stack(parts)

    def to_dataframe(self) -> "DataFrame":
        """A row for each pose."""
        names = ["t", "x", "y", "z", "qx", "qy", "qz", "qw"]
        wanted = slice(self.t is None, 4 if self.quaternions is None else 8)
        return data_frame(self.to_array(), columns=names[wanted])

    def plot(self, axes: "Axes | None" = None, plane: str = "xy", **style: Any) -> "Axes":
        """Draws the path in a plane such as "xy" or "xz". `style` goes to matplotlib."""
        axes = axes_or_new(axes)
        across, up = (self.positions[:, "xyz".index(axis)] for axis in plane)
        axes.plot(across, up, **style)
        axes.set(xlabel=f"{plane[0]} [m]", ylabel=f"{plane[1]} [m]", aspect="equal")
        return axes

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        span = "" if self.t is None else f" over {np.ptp(self.t):g} s"
        kind = "positions" if self.quaternions is None else "poses"
        return f"<Poses: {len(self)} {kind}{span}>"


PoseSource: TypeAlias = Path | tuple[Path, str] | Poses | ArrayLike


def pose_source(name: str, source: Any) -> tuple[Path, str] | Array:
    """A path with its topic, or a row for each pose."""
    if type(source) is not np.ndarray:
        if isinstance(source, str | os.PathLike):
            return source, ""
        if isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], str):
            return source
        if isinstance(source, Poses):
            return source.to_array()
    rows = as_array(name, source, *SHAPES)
    return rows if rows.ndim == 2 else rows.reshape(len(rows), 4 * rows.shape[1])


def read_poses(
    path: Path,
    topic: str = "",
    *,
    columns: Sequence[str] | None = None,
    time_unit: str | None = None,
) -> Poses:
    """Reads a TUM, KITTI, EuRoC or other table, or a topic or TF chain of a bag.

    Args:
        columns: Names in place of the table's own, such as t, x, y, z, qw, qx, qy, qz.
        time_unit: That of a table: "s", "ms", "us" or "ns".
    """
    return Poses(*_core.read_poses((path, topic), {"columns": columns, "time_unit": time_unit}))
