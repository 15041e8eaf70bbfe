"""Metrics, checks and critics written in Python, each as a function of the whole batch."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    Array,
    FilesAndOverrides,
    Parameters,
    as_array,
    as_yaml,
    choice,
    split_parameters,
)
from .scene import RiskLevel


@dataclass(frozen=True, eq=False)
class Samples:
    """The valid candidates, sampled at equal times from the point nearest to the ego pose on.

    `index` is (M,) and gives each row's place in the input. The rest are (M, S), in the map frame.
    """

    index: NDArray[np.int64]
    t: Array
    x: Array
    y: Array
    yaw: Array
    v: Array
    arc_length: Array


@dataclass(frozen=True)
class Metric:
    """A quality of candidates. `function` gives a raw value for each sample, or each candidate.

    Raw values are divided by the parameter `evaluation.NAME.maximum`, held within [0, 1] and
    averaged, as those of a built-in metric are. NAME is in snake case.
    """

    function: Callable[[Samples], ArrayLike]
    higher_is_better: bool = False

    def _evaluate(self, index: NDArray[np.int64], columns: Array) -> Array:
        return _fill_rows(self.function, self.function(Samples(index, *columns)), columns.shape[1:])


@dataclass(frozen=True, eq=False)
class Points:
    """All candidates as they were given. Each array is (N, P); shorter candidates end in NaN."""

    t: Array
    x: Array
    y: Array
    yaw: Array
    v: Array


@dataclass(frozen=True)
class Check:
    """A rule for the validator. `function` gives a value for each point, or each candidate.

    A value above `limit`, or a NaN, is a finding of that `risk`.
    """

    function: Callable[[Points], ArrayLike]
    limit: float = 0.0
    risk: RiskLevel | str = RiskLevel.danger
    unit: str = ""

    @property
    def _level(self) -> int:
        if not isinstance(self.risk, str):
            return RiskLevel(self.risk).value
        return choice("risk", self.risk.lower(), list(RiskLevel.__members__))

    def _evaluate(self, columns: Array) -> Array:
        return _fill_rows(self.function, self.function(Points(*columns)), columns.shape[1:])


@dataclass(frozen=True, eq=False)
class Rollouts:
    """All candidates of a planning cycle, in the order of `Plan.twists`.

    Attributes:
        vx, vy, wz: (N,) twists.
        x, y, yaw: (N, K) poses, from the robot's on. A shorter rollout repeats its last pose.
        dt: (N,) seconds between the poses.
        poses: (N,) how many each rollout has.
    """

    vx: Array
    vy: Array
    wz: Array
    x: Array
    y: Array
    yaw: Array
    dt: Array
    poses: NDArray[np.int64]


@dataclass(frozen=True)
class Critic:
    """A judge for the local planner. `function` gives a cost for each candidate; lower is better.

    An infinite cost, or a NaN, rejects the candidate.
    """

    function: Callable[[Rollouts], ArrayLike]

    def _evaluate(self, motions: Array, poses: Array, lengths: NDArray[np.int64]) -> Array:
        (vx, vy, wz, dt), (x, y, yaw) = motions, poses
        result = self.function(Rollouts(vx, vy, wz, x, y, yaw, dt, lengths))
        return as_array(_result_of(self.function), result, vx.shape)


Own = TypeVar("Own", Metric, Check, Critic)
Critics: TypeAlias = Mapping[str, Critic | Callable[[Rollouts], ArrayLike]] | None
Metrics: TypeAlias = Mapping[str, Metric | Callable[[Samples], ArrayLike]] | None
Checks: TypeAlias = Mapping[str, Check | Callable[[Points], ArrayLike]] | None


def _result_of(function: object) -> str:
    return f"the result of {getattr(function, '__name__', 'the function')}"


def _fill_rows(function: object, result: ArrayLike, shape: tuple[int, ...]) -> Array:
    values = as_array(_result_of(function), result, shape, shape[:1])
    return values if values.ndim == 2 else np.repeat(values[:, None], shape[1], axis=1)


def ranker_setup(
    parameters: Parameters, metrics: Metrics, checks: Checks
) -> tuple[FilesAndOverrides, dict[str, Metric], dict[str, Check]]:
    """Whoever passes a metric wants it to count, so it is listed and quality is turned on."""
    files, overrides = split_parameters(parameters)
    metrics, checks = _named("metrics", metrics, Metric), _named("checks", checks, Check)
    if metrics:
        given = _core.read_parameters((files, overrides))
        listed = given.get("evaluation.plugin_names", _core.default_metrics())
        listing = _listing("evaluation.plugin_names", listed, metrics)
        overrides = ["evaluation.enable=true", *overrides, listing]
    return (files, overrides), metrics, checks


def planner_setup(parameters: Parameters, critics: Critics) -> dict[str, Any]:
    """Likewise, a critic is added to the listed ones."""
    files, overrides = split_parameters(parameters)
    critics = _named("critics", critics, Critic)
    if critics:
        listed = _core.nav2_parameters((files, overrides)).get("critics", [])
        overrides = [*overrides, _listing("critics", listed, critics)]
    return {"parameters": (files, overrides), "critics": critics}


def _named(argument: str, given: Any, kind: type[Own]) -> dict[str, Own]:
    if not given:
        return {}
    if not isinstance(given, Mapping) or not all(
        isinstance(name, str) and (isinstance(one, kind) or callable(one))
        for name, one in given.items()
    ):
        raise TypeError(f"{argument} must map names to functions or {kind.__name__}s: {given!r}")
    return {name: one if isinstance(one, kind) else kind(one) for name, one in given.items()}


def _listing(key: str, listed: str | list[str], own: Iterable[str]) -> str:
    names = [listed] if isinstance(listed, str) else listed
    return f"{key}={as_yaml([*names, *(name for name in own if name not in names)])}"
