"""The validator and the ranker in closed loop."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _core
from ._arguments import Array, Parameters, Path
from ._results import CommandResult, axes_or_new, data_frame
from .extensions import Checks, Metrics, ranker_setup

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


@dataclass(eq=False, repr=False)
class Simulation(CommandResult):
    """A drive through a scenario. Its repr is what the command prints.

    Attributes:
        path: (N, 4) x, y, yaw and v at each cycle, and after the last.
    """

    path: Array
    _record: bytes
    _text: str

    @property
    def status(self) -> str:
        """One of "completed", "collided" and "left_road"."""
        return str(self.record["status"])

    def to_dataframe(self) -> "DataFrame":
        """A row for each cycle."""
        return data_frame(self.path, columns=["x", "y", "yaw", "v"])

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the path, coloured by speed."""
        axes = axes_or_new(axes)
        x, y, _, v = self.path.T
        axes.figure.colorbar(axes.scatter(x, y, c=v, s=10), ax=axes, label="speed [m/s]")
        axes.set(xlabel="x [m]", ylabel="y [m]")
        axes.set_aspect("equal", adjustable="datalim")
        return axes


def simulate(
    scenario: Path,
    parameters: Parameters = None,
    *,
    problem: str | int | None = None,
    duration: float | None = None,
    top_speed: float | None = None,
    metrics: Metrics = None,
    checks: Checks = None,
    log: Path | None = None,
    report: Path | None = None,
    threads: int = 1,
) -> Simulation:
    """Drives through a CommonRoad scenario, as `trajudge simulate` does.

    Args:
        problem: The id of a planning problem; by default the first.
        duration: In s; by default until the traffic ends.
        top_speed: In m/s; by default the lanes' limit, or the pace of the traffic.
        log: A file for the cycles, as input for `rank`.
        report: A file for the HTML page of the result.

    The other arguments are those of `Ranker`. Parameters are laid over the command's preset.
    """
    setup, own_metrics, own_checks = ranker_setup(parameters, metrics, checks)
    fields = _core.simulate(
        scenario=scenario,
        parameters=setup,
        problem=None if problem is None else str(problem),
        duration=duration,
        top_speed=top_speed,
        metrics=own_metrics,
        checks=own_checks,
        log=log,
        report=report,
        threads=threads,
    )
    return Simulation(*fields)
