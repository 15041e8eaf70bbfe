"""Nav2's DWB planner, one cycle at a time."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Array, Parameters, Path, as_array
from ._results import Deferring, Record, axes_or_new, data_frame, parse_records
from .errors import Error
from .extensions import Critics, planner_setup
from .maps import Map, read_map

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class Plan(Deferring):
    """One planning cycle. Arrays have a row for each candidate.

    Attributes:
        twist: The best (vx, vy, wz) or, if none is legal, the hardest braking.
        cause: Why none is legal; empty if one is.
    """

    _table: Array
    _weights: list[tuple[str, float]]
    _kinds: list[tuple[int, str]]

    def __init__(
        self,
        twist: tuple[float, float, float],
        best_index: int | None,
        cause: str,
        make_rest: Callable[[], dict[str, Any]],
    ) -> None:
        self.twist, self.best_index, self.cause = twist, best_index, cause
        self._make_rest = make_rest

    @property
    def status(self) -> str:
        """Either "ok" or "no_legal"."""
        return "no_legal" if self.best_index is None else "ok"

    @property
    def twists(self) -> Array:
        """(N, 3) vx, vy and wz."""
        return self._table[:, :3]

    @property
    def totals(self) -> Array:
        """Lower is better; NaN for a rejected candidate."""
        return self._table[:, 3]

    @property
    def weights(self) -> dict[str, float]:
        """Those of the critics in this cycle."""
        return dict(self._weights)

    @property
    def scores(self) -> dict[str, Array]:
        """What each critic gave, before its weight."""
        return {name: self._table[:, i] for i, (name, _) in enumerate(self._weights, 5)}

    @property
    def rejected(self) -> dict[int, tuple[str, str]]:
        """The critic and the reason of each rejected candidate, by index."""
        kinds = [(self._weights[critic][0], reason) for critic, reason in self._kinds]
        return {i: kinds[int(kind)] for i, kind in enumerate(self._table[:, 4]) if kind >= 0}

    def to_dataframe(self) -> "DataFrame":
        """A row for each candidate."""
        twists = dict(zip(("vx", "vy", "wz"), self.twists.T, strict=True))
        frame = data_frame({**twists, "total": self.totals, **self.scores})
        rejected = self.rejected
        columns = ["rejected_by", "reason"]
        return frame.join(
            data_frame(list(rejected.values()), index=list(rejected), columns=columns)
        )

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows each candidate by its speed and turn rate, coloured by its total."""
        axes = axes_or_new(axes)
        vx, _, wz = self.twists.T
        rejected = np.isnan(self.totals)
        axes.plot(wz[rejected], vx[rejected], "x", color="0.6", label="rejected", zorder=0)
        # Of candidates that differ only in vy, the best is drawn last.
        legal = np.argsort(-self.totals)[: np.count_nonzero(~rejected)]
        marks = axes.scatter(wz[legal], vx[legal], c=self.totals[legal], s=20)
        axes.figure.colorbar(marks, ax=axes, label="total")
        axes.plot(self.twist[2], self.twist[0], "*", color="C3", markersize=14, label="command")
        axes.set(xlabel="wz [rad/s]", ylabel="vx [m/s]")
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
        return axes

    def __repr__(self) -> str:
        twist = ", ".join(f"{value:.3g}" for value in self.twist)
        legal = f"{np.count_nonzero(self._table[:, 4] < 0)} of {len(self._table)} legal"
        return f"<Plan: command ({twist}); {self.cause or legal}>"


class Planner:
    """Says which command DWB takes, and why. A pickle holds the set-up, not earlier cycles.

    Args:
        map: A Map, or the path of a map's YAML file.
        parameters: Nav2 parameter files, dictionaries, or both. Without a file, Nav2's stock
            settings hold.
        critics: Your own, by name. They run after the listed ones, weighted by `NAME.scale`.
    """

    def __init__(
        self, map: Map | Path, parameters: Parameters = None, *, critics: Critics = None
    ) -> None:
        grid = map if isinstance(map, Map) else read_map(map)
        self.__setstate__((grid, planner_setup(parameters, critics)))

    def __getstate__(self) -> tuple[Map, dict[str, Any]]:
        return self._map, self._options

    def __setstate__(self, state: tuple[Map, dict[str, Any]]) -> None:
        self._map, self._options = state
        self._planner = _core.Planner(self._map, self._options)
        self._lock = threading.Lock()

    @property
    def parameters(self) -> dict[str, Any]:
        """Every parameter that has an effect, with its value."""
        return self._planner.parameters()

    def plan(
        self,
        pose: ArrayLike,
        velocity: ArrayLike,
        path: ArrayLike,
        *,
        goal: ArrayLike | None = None,
        now: float | None = None,
        local: bool = False,
    ) -> Plan:
        """Plans one cycle.

        Args:
            pose: (x, y, yaw) in the map's frame.
            velocity: (vx, vy, wz) in the robot's.
            path: (M, 3) poses of the global plan.
            goal: (x, y, yaw); by default the end of the path.
            now: The time in s. With it, the critics remember earlier cycles toward the same goal.
            local: The path is cut to the local plan already.
        """
        poses = as_array("path", path, ("M", 3))
        if goal is None and len(poses) == 0:
            raise Error("path is empty; give it a pose, or give a goal")
        query = (
            as_array("pose", pose, (3,)),
            as_array("velocity", velocity, (3,)),
            poses,
            poses[-1] if goal is None else as_array("goal", goal, (3,)),
        )
        with self._lock:
            return Plan(*self._planner.plan(*query, not local, now))

    def __repr__(self) -> str:
        return f"<Planner with {', '.join(self.parameters['critics'])} on {self._map!r}>"

    def trajectories(self) -> list[Array]:
        """The (K, 3) poses of each candidate of the last cycle."""
        with self._lock:
            return self._planner.trajectories()

    def reset(self) -> None:
        """Makes the critics forget earlier cycles, as for a new plan."""
        with self._lock:
            self._planner.reset()


def plan(
    queries: Path,
    map: Path,
    parameters: Parameters = None,
    *,
    critics: Critics = None,
    report: Path | None = None,
) -> list[Record]:
    """The records of `trajudge plan --json` for a file of queries."""
    options = planner_setup(parameters, critics)
    return parse_records(_core.plan_queries(queries=queries, map=map, report=report, **options))
