"""The results of smoothing."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ._arguments import Array
from ._results import CommandResult, axes_or_new, data_frame, legend_beside, plain_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

BASE_COLUMNS = ("x", "y", "z", "qx", "qy", "qz", "qw")


class Contact(NamedTuple):
    """Frames in which a joint's position, velocity, acceleration or jerk is held at a limit."""

    joint: int
    quantity: str
    limit: float
    first_frame: int
    last_frame: int


class Glitch(NamedTuple):
    """A sample that lies `size` rad or m off its neighbours. A `joint` of None is the base."""

    frame: int
    joint: int | None
    size: float


class Roughness(NamedTuple):
    """The range of each joint, and the size of its derivatives. Each is (J,)."""

    lowest: Array
    highest: Array
    peak_velocity: Array
    rms_velocity: Array
    peak_acceleration: Array
    rms_acceleration: Array
    peak_jerk: Array
    rms_jerk: Array

    def to_dataframe(self) -> "DataFrame":
        """A row for each joint."""
        return data_frame(self._asdict())


@dataclass(eq=False, repr=False)
class Smoothed:
    """A smooth motion at the input's stamps, without gaps.

    Attributes:
        joints: Of the input's shape.
        base: (N, 7) positions and quaternions, or None.
        cutoff_hz: That of most joints; None if weights were given instead.
        set_aside: The glitches that were rejected.
    """

    t: Array
    joints: Array
    base: Array | None
    cost: float
    cutoff_hz: float | None
    contacts: list[Contact]
    set_aside: list[Glitch]

    def _columns(self) -> dict[str, Array]:
        return {f"q{j}": values for j, values in enumerate(self.joints.reshape(len(self.t), -1).T)}

    def to_dataframe(self) -> "DataFrame":
        """A row for each frame."""
        base = {} if self.base is None else dict(zip(BASE_COLUMNS, self.base.T, strict=True))
        return data_frame({"t": self.t, **base, **self._columns()})

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws each joint over time or, without joints, the position of the base."""
        axes = axes_or_new(axes)
        columns = self._columns()
        if not columns and self.base is not None:
            columns = dict(zip("xyz", self.base.T, strict=False))
        for name, values in columns.items():
            axes.plot(self.t - self.t[0], values, label=plain_label(name))
        axes.set(xlabel="time [s]", ylabel="position [rad or m]")
        if len(columns) <= 10:
            legend_beside(axes)
        return axes

    def __repr__(self) -> str:
        strength = "given weights" if self.cutoff_hz is None else f"{self.cutoff_hz:.3g} Hz"
        return (
            f"<Smoothed: {len(self.t)} frames at {strength}, cost {self.cost:.4g}; "
            f"{len(self.contacts)} contacts with limits, {len(self.set_aside)} samples set aside>"
        )


@dataclass(eq=False, repr=False)
class SmoothedFile(CommandResult, Smoothed):
    """The same for a file. Its repr is what the command prints."""

    _record: bytes
    _text: str

    def _columns(self) -> dict[str, Array]:
        columns: dict[str, Array] = {}
        for j, joint in enumerate(self.record["joints"]):
            name = joint["name"]
            taken = (
                name in columns or name == "t" or (self.base is not None and name in BASE_COLUMNS)
            )
            columns[f"{name} ({j})" if taken else name] = self.joints[:, j]
        return columns
