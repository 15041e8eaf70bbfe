"""Learns the ranker's weights from what was driven, and shows what a change of them does."""

import functools
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from . import _core
from ._arguments import Parameters, Path, split_parameters
from ._results import Record, axes_or_new, data_frame, grouped_bars, legend_beside, note_in_middle
from .errors import warn
from .extensions import Checks, Metrics, ranker_setup
from .scene import RiskLevel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

CHANGE_COLUMNS = ("cycle", "stamp", "before", "risk_before", "after", "risk_after", "reason")


@dataclass(repr=False)
class _Outcome:
    _json: bytes
    _text: str

    @functools.cached_property
    def record(self) -> Record:
        """What the command prints with --json."""
        return cast("Record", json.loads(self._json))

    def __repr__(self) -> str:
        return self._text.rstrip()


@dataclass(repr=False)
class Tuning(_Outcome):
    """Fitted weights and how they fare on cycles left out of the fit. Its repr is the summary.

    Attributes:
        parameters: All of them, for `Ranker` or `compare`. The weights are the old ones unless
            the fit has `improved` on them.
    """

    parameters: dict[str, Any]

    @property
    def improved(self) -> bool:
        """Whether the fitted weights are better on cycles left out of the fit."""
        return bool(self.record["improved"])

    @property
    def weights(self) -> dict[str, float]:
        """Those in `parameters`, by metric."""
        kept = "fitted" if self.improved else "before"
        return {name: weight[kept] for name, weight in self.record["weights"].items()}

    @property
    def errors(self) -> dict[str, str]:
        """Why logs were left out, by their names."""
        return {log["log"]: log["error"] for log in self.record["logs"] if "error" in log}

    def to_dataframe(self) -> "DataFrame":
        """A row for each metric: its weight before and fitted, and its range over the folds."""
        weights = self.record["weights"]
        return data_frame(list(weights.values()), index=list(weights))

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows the weight of each metric, before and fitted."""
        axes = axes_or_new(axes)
        weights = self.record["weights"]
        series = {key: [one[key] for one in weights.values()] for key in ("before", "fitted")}
        grouped_bars(axes, list(weights), series)
        axes.set(xlabel="weight")
        return axes


@dataclass(repr=False)
class Comparison(_Outcome):
    """What a change of parameters does to a log. Its repr is the summary."""

    @property
    def figures(self) -> dict[str, float]:
        """By the keys of --fail-above."""
        return cast("dict[str, float]", self.record["summary"])

    @property
    def changes(self) -> list[Record]:
        """The first thousand cycles with another winner, and as many with a riskier one."""
        return cast("list[Record]", self.record["changes"])

    def to_dataframe(self) -> "DataFrame":
        """A row for each of `changes`."""
        return data_frame(self.changes, columns=CHANGE_COLUMNS)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows the winner's risk, before and after, in each of `changes`."""
        axes = axes_or_new(axes)
        levels = list(RiskLevel.__members__)
        cycles = [change["cycle"] for change in self.changes]
        for side, marker in (("before", "o"), ("after", "x")):
            risks = [levels.index(change[f"risk_{side}"]) for change in self.changes]
            axes.plot(cycles, risks, marker, fillstyle="none", label=side)
        if not cycles:
            note_in_middle(axes, "the same winners")
        axes.set_yticks(range(len(levels)), levels)
        axes.set(xlabel="cycle with another winner", xlim=(-1, self.figures["cycles"]))
        axes.set(ylabel="winner's risk", ylim=(-0.5, len(levels) - 0.5))
        legend_beside(axes)
        return axes


def as_paths(logs: Path | Iterable[Path]) -> list[Path]:
    return [logs] if isinstance(logs, str) or not isinstance(logs, Iterable) else list(logs)


def tune(
    logs: Path | Iterable[Path],
    parameters: Parameters = None,
    *,
    output: Path | None = None,
    map: Path | None = None,
    route: Path | None = None,
    topics: Mapping[str, str] | None = None,
    validate: bool = False,
    horizon: float = 5.0,
    metrics: Metrics = None,
    checks: Checks = None,
    report: Path | None = None,
    threads: int = 0,
) -> Tuning:
    """Fits the weights of the metrics, your own included, as `trajudge tune` does.

    A bad log is left out with a warning.

    Args:
        logs: With candidates; or odometry, which needs its `map`, or CommonRoad files.
        output: For the parameter file.
        horizon: How many seconds of the driven path a candidate is compared with.
        threads: 0 means one per core.

    The other arguments are those of `rank`.
    """
    setup, own_metrics, own_checks = ranker_setup(parameters, metrics, checks)
    options = {
        "logs": as_paths(logs),
        "parameters": setup,
        "output": output,
        "map": map,
        "route": route,
        "topics": topics,
        "validate": bool(validate),
        "horizon": horizon,
        "metrics": own_metrics,
        "checks": own_checks,
        "report": report,
        # Metrics and checks in Python need not be fit for several logs at once.
        "threads": 1 if own_metrics or own_checks else threads,
    }
    tuning = Tuning(*_core.tune(options))
    for error in tuning.errors.values():
        warn(error)
    return tuning


def compare(
    log: Path,
    other: Parameters,
    parameters: Parameters = None,
    *,
    map: Path | None = None,
    route: Path | None = None,
    topics: Mapping[str, str] | None = None,
    validate: bool = False,
    metrics: Metrics = None,
    checks: Checks = None,
    report: Path | None = None,
) -> Comparison:
    """Ranks a log under `parameters`, and again with `other` laid over them.

    The other arguments are those of `rank`.
    """
    setup, own_metrics, own_checks = ranker_setup(parameters, metrics, checks)
    options = {
        "log": log,
        "other": split_parameters(other),
        "parameters": setup,
        "map": map,
        "route": route,
        "topics": topics,
        "validate": bool(validate),
        "metrics": own_metrics,
        "checks": own_checks,
        "report": report,
        "threads": 1,
    }
    return Comparison(*_core.compare(options))
