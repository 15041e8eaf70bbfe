"""Metrics and checks written in Python, each as a function of the whole batch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Array, FilesAndOverrides, Parameters, as_array, split_parameters
from .errors import Error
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
        return fill_rows(self.function, self.function(Samples(index, *columns)), columns.shape[1:])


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
        if self.risk.lower() not in RiskLevel.__members__:
            raise Error(f"risk: {self.risk!r} is none of {', '.join(RiskLevel.__members__)}")
        return RiskLevel[self.risk.lower()].value

    def _evaluate(self, columns: Array) -> Array:
        return fill_rows(self.function, self.function(Points(*columns)), columns.shape[1:])


Metrics: TypeAlias = Mapping[str, Metric | Callable[[Samples], ArrayLike]] | None
Checks: TypeAlias = Mapping[str, Check | Callable[[Points], ArrayLike]] | None


def fill_rows(function: object, result: ArrayLike, shape: tuple[int, ...]) -> Array:
    name = getattr(function, "__name__", "the function")
    values = as_array(f"the result of {name}", result, shape, shape[:1])
    return values if values.ndim == 2 else np.repeat(values[:, None], shape[1], axis=1)


def ranker_setup(
    parameters: Parameters, metrics: Metrics, checks: Checks
) -> tuple[FilesAndOverrides, dict[str, Metric], dict[str, Check]]:
    """Whoever passes a metric wants it to count, so it is listed and quality is turned on."""
    files, overrides = split_parameters(parameters)
    metrics, checks = metrics or {}, checks or {}
    if metrics:
        given = _core.read_parameters((files, overrides))
        listed = given.get("evaluation.plugin_names", _core.default_metrics())
        names = dict.fromkeys([*([listed] if isinstance(listed, str) else listed), *metrics])
        overrides = [
            "evaluation.enable=true",
            *overrides,
            *split_parameters({"evaluation.plugin_names": list(names)})[1],
        ]
    return (
        (files, overrides),
        {name: one if isinstance(one, Metric) else Metric(one) for name, one in metrics.items()},
        {name: one if isinstance(one, Check) else Check(one) for name, one in checks.items()},
    )
