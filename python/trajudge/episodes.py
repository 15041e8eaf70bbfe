"""Oscillation: episodes in a log, and the critic that prevents them."""

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Array, Parameters, Path, as_array, optional_array, split_parameters
from ._results import (
    CommandResult,
    Deferring,
    Record,
    axes_or_new,
    data_frame,
    legend_beside,
    note_in_middle,
    parse_records,
)
from .errors import Error

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

AXES = ("x", "y", "theta")
KINDS = ("dither", "shuttle", "wag", "weave", "chatter")


class Episode(NamedTuple):
    """A stretch in which one axis keeps changing direction. Units are m, rad and s.

    Attributes:
        axis: "x", "y" or "theta".
        kind: "dither", "shuttle", "wag", "weave" or "chatter".
        amplitude: The mean peak speed of a swing.
        travel: The mean length of a swing.
        source: Whether the figures are those of the "command" or of the "odometry".
    """

    start: float
    end: float
    axis: str
    kind: str
    flips: int
    period: float
    amplitude: float
    travel: float
    net_progress: float
    net_turn: float
    source: str
    other_axes: list[str]


def episodes_of(record: Record) -> list[Episode]:
    return [Episode(*(one[key] for key in Episode._fields)) for one in record["episodes"]]


class Oscillation(CommandResult, Deferring):
    """The episodes of a log. Its repr is what the command prints."""

    _steps: bytes

    def __init__(self, episodes: list[Any], make_rest: Callable[[], dict[str, Any]]) -> None:
        self.episodes = list(map(Episode._make, episodes))
        self._make_rest = make_rest

    @functools.cached_property
    def episodes(self) -> list[Episode]:
        """In the order of the log, and in its own time."""
        return episodes_of(self.record)  # Not every pickle holds them.

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Oscillation):
            return NotImplemented
        return (self._record, self._steps) == (other._record, other._steps)

    __hash__ = None  # type: ignore[assignment]

    @functools.cached_property
    def steps(self) -> list[Record]:
        """The critic's bans at each command, if they were asked for."""
        return parse_records(self._steps)

    def to_dataframe(self) -> "DataFrame":
        """A row for each episode."""
        return data_frame(self.episodes, columns=Episode._fields)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows the episodes of each axis along the log."""
        axes = axes_or_new(axes)
        for colour, kind in enumerate(KINDS):
            if found := [one for one in self.episodes if one.kind == kind]:
                rows = [AXES.index(one.axis) for one in found]
                spans, starts = [one.end - one.start for one in found], [one.start for one in found]
                style: Any = {"color": f"C{colour}", "edgecolor": f"C{colour}", "label": kind}
                axes.barh(rows, spans, 0.6, starts, **style)
        if not self.episodes:
            note_in_middle(axes, "no oscillation")
        duration, start = self.record["duration"], getattr(self, "_start", None)
        if start is not None:
            axes.plot([start, start + duration], [0, 0], linestyle="none")
        axes.set_yticks(range(len(AXES)), AXES)
        axes.set(xlabel="time [s]", ylabel="axis", ylim=(2.5, -0.5))
        axes.use_sticky_edges = False
        legend_beside(axes)
        return axes


def oscillation(
    log: Path,
    parameters: Parameters = None,
    *,
    topics: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    time_unit: str | None = None,
    steps: bool = False,
    report: Path | None = None,
) -> Oscillation:
    """Finds oscillation in a bag, a table or JSON Lines, as `trajudge oscillation` does.

    Args:
        topics: A bag's "command" and "odometry" topics, where the choice is ambiguous.
        columns: A table's columns by role, such as {"vx": "v_cmd"}.
        time_unit: That of a table: "s", "ms", "us" or "ns".
        steps: Also keep the critic's verdict on each command.
        report: A file for the HTML page of the result.
    """
    fields = _core.oscillation_of_log(
        log=log,
        parameters=split_parameters(parameters),
        topics=topics,
        columns=columns,
        time_unit=time_unit,
        steps=bool(steps),
        report=report,
    )
    return Oscillation(*fields)


def find_episodes(
    t: ArrayLike,
    *,
    command: ArrayLike | None = None,
    pose: ArrayLike | None = None,
    twist: ArrayLike | None = None,
    parameters: Parameters = None,
) -> Oscillation:
    """Finds oscillation in arrays. One of the three is enough.

    Args:
        t: (N,) seconds.
        command: (N, 3) commanded vx, vy and wz.
        pose: (N, 3) measured x, y and yaw.
        twist: (N, 3) measured vx, vy and wz.
    """
    if command is None and pose is None and twist is None:
        raise Error("give command, pose or twist")
    times = as_array("t", t, ("N",))
    rows = (len(times), 3)
    fields = _core.oscillation_of_arrays(
        t=times,
        command=optional_array("command", command, rows),
        pose=optional_array("pose", pose, rows),
        twist=optional_array("twist", twist, rows),
        parameters=split_parameters(parameters),
    )
    return Oscillation(*fields)


class Ban(NamedTuple):
    """A forbidden sign on an axis. Any one of the three remainders lifts it; None is off."""

    axis: str
    sign: int
    since: float
    distance_left: float | None
    angle_left: float | None
    time_left: float | None


class OscillationCritic:
    """Stops a robot from flipping a direction back before it has got anywhere.

    In each cycle call `prepare`, `score` the candidates, and `debrief` with the command sent.
    The parameters are Nav2's, such as {"oscillation_reset_dist": 0.05}.
    """

    def __init__(self, parameters: Parameters = None) -> None:
        self._parameters = parameters
        self._critic = _core.OscillationCritic(split_parameters(parameters))

    def prepare(self, pose: ArrayLike, now: float) -> None:
        """Begins a cycle at (x, y, yaw) and a time in s."""
        self._critic.prepare(as_array("pose", pose, (3,)), now)

    def score(self, twists: ArrayLike) -> Array:
        """For (N, 3) rows of vx, vy and wz: 0 where allowed, and -5 where banned."""
        return self._critic.score(as_array("twists", twists, ("N", 3), (3,)))

    def debrief(self, command: ArrayLike) -> None:
        """Ends a cycle with the (vx, vy, wz) that was sent."""
        self._critic.debrief(as_array("command", command, (3,)))

    def reset(self) -> None:
        """Forgets all bans, as for a new plan."""
        self._critic.reset()

    @property
    def bans(self) -> list[Ban]:
        """Those in force."""
        return [Ban(*fields) for fields in self._critic.bans()]

    def __repr__(self) -> str:
        banned = ", ".join(f"{'+' if ban.sign > 0 else '-'}{ban.axis}" for ban in self.bans)
        return f"<OscillationCritic that bans {banned or 'nothing'}>"

    def __reduce__(self) -> tuple[type, tuple[Parameters]]:
        return type(self), (self._parameters,)
