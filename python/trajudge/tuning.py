"""Learns the ranker's weights from what was driven, and shows what a change of them does."""

import functools
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, cast

from . import _core
from ._arguments import Parameters, Path, split_parameters
from ._results import Record
from .errors import warn
from .extensions import Checks, Metrics, ranker_setup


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
        "validate": validate,
        "horizon": horizon,
        "metrics": own_metrics,
        "checks": own_checks,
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
        "validate": validate,
        "metrics": own_metrics,
        "checks": own_checks,
        "threads": 1,
    }
    return Comparison(*_core.compare(options))
