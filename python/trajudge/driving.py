"""Nav2's DWB planner in closed loop."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Array, Parameters, Path, as_array, as_yaml
from ._results import Record, data_frame, legend_beside, parse_records
from .episodes import Episode, episodes_of
from .extensions import Critics, planner_setup
from .maps import Map

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

STEP_COLUMNS = ("t", "x", "y", "yaw", "vx", "vy", "wz", "cmd_vx", "cmd_vy", "cmd_wz", "clearance")


@dataclass(eq=False, repr=False)
class Drive:
    """A drive, or the best of a sweep. Its repr is what the command prints.

    Attributes:
        path: (M, 3) poses of the global plan.
    """

    _lines: bytes
    _text: str
    _steps: Array
    path: Array
    _obstacles: tuple[Any, Any, Any, Any]

    @functools.cached_property
    def trials(self) -> list[Record]:
        """The records of `trajudge drive --json`, the best first."""
        return parse_records(self._lines)

    @property
    def status(self) -> str:
        """One of "reached", "stuck" and "no_path"."""
        return str(self.trials[0]["status"])

    @property
    def time(self) -> float:
        """In s."""
        return float(self.trials[0]["time"])

    @property
    def length(self) -> float:
        """In m, as driven."""
        return float(self.trials[0]["length"])

    @property
    def episodes(self) -> list[Episode]:
        """Those of oscillation."""
        return episodes_of(self.trials[0])

    @property
    def steps(self) -> dict[str, Array]:
        """The time, pose, velocity, command and clearance of each cycle, as columns."""
        return dict(zip(STEP_COLUMNS, self._steps.T, strict=True))

    def to_dataframe(self) -> "DataFrame":
        """A row for each cycle."""
        return data_frame(self.steps)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the global plan and the way driven on the map."""
        axes = Map(*self._obstacles).plot(axes)
        axes.plot(self.path[:, 0], self.path[:, 1], "--", label="plan")
        axes.plot(self.steps["x"], self.steps["y"], label="driven")
        legend_beside(axes)
        return axes

    def __repr__(self) -> str:
        return self._text.rstrip()


def drive(
    map: Map | Path,
    start: ArrayLike,
    goal: ArrayLike,
    parameters: Parameters = None,
    *,
    critics: Critics = None,
    sweep: Mapping[str, Iterable[object]] | None = None,
    delay: float = 0.0,
    noise: float = 0.0,
    yaw_noise: float = 0.0,
    seed: int = 0,
    time_limit: float | None = None,
    log: Path | None = None,
    report: Path | None = None,
    threads: int = 1,
) -> Drive:
    """Drives from one (x, y, yaw) to another, as `trajudge drive` does.

    Args:
        sweep: Values to try for each of some parameters. Every combination is driven.
        delay: From a command to its effect, in s.
        noise: The standard deviation of the position that the planner sees, in m.
        yaw_noise: That of the heading, in rad.
        log: A file for the steps, as JSON Lines.
        report: A file for the HTML page of the result.

    `map`, `parameters` and `critics` are those of `Planner`.
    """
    sweeps = [f"{key}={as_yaml(list(values))[1:-1]}" for key, values in (sweep or {}).items()]
    fields = _core.drive(
        map=None if isinstance(map, Map) else map,
        grid=map if isinstance(map, Map) else None,
        start=as_array("start", start, (3,)),
        goal=as_array("goal", goal, (3,)),
        sweeps=sweeps,
        delay=delay,
        noise=noise,
        yaw_noise=yaw_noise,
        seed=seed,
        time_limit=time_limit,
        log=log,
        report=report,
        threads=threads,
        **planner_setup(parameters, critics),
    )
    return Drive(*fields)
