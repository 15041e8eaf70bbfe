"""What the ranker decides."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arguments import Array
from ._results import (
    Deferring,
    Record,
    axes_or_new,
    data_frame,
    legend_beside,
    parse_records,
    plain_label,
)
from .scene import Arguments, RiskLevel
from .validation import Validation

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

TERMS = ("safety", "source", "quality")


class Margin(NamedTuple):
    """By how much the best leads the runner-up, whose index is `over`, and on what.

    `term` is "safety", "source", "quality", "tie_lower_risk" or "tie_input_order".
    """

    over: int
    score: float
    term: str
    metric: str | None


@dataclass(eq=False, repr=False)
class Ranking(Deferring):
    """One cycle's ranking. Arrays are (N,), in input order.

    An invalid candidate has the score 0, NaN penalties and metrics, and the risk -1.

    Attributes:
        status: "ok", "unsafe", "unchecked" (nobody looked for collisions) or "no_candidate".
        scores: From 0 to 1; higher is better.
        metrics: Each from 0 (worst) to 1. Empty if quality was skipped.
        risk: Values of RiskLevel.
        invalid: The reason for each invalid candidate, by index.
        quality_skipped: "disabled", "no_ego", "no_route" or "no_objects".
        shares: What a safety, source and quality penalty of 1 takes from the score.
        validation: The validator's findings, if it graded any candidate.
    """

    status: str
    best_index: int | None
    margin: Margin | None
    scores: Array
    safety_penalty: Array
    source_penalty: Array
    quality_penalty: Array
    metrics: dict[str, Array]
    risk: NDArray[np.int8]
    invalid: dict[int, str]
    quality_skipped: str | None
    shares: tuple[float, float, float]
    validation: Validation | None
    ids: list[object] | None

    @property
    def best(self) -> object:
        """The id of the best candidate, or without ids its index."""
        return None if self.best_index is None else self._id(self.best_index)

    def _id(self, index: int) -> object:
        return index if self.ids is None else self.ids[index]

    def to_dataframe(self) -> "DataFrame":
        """A row for each candidate."""
        columns = {
            "score": self.scores,
            "risk": np.array([*RiskLevel.__members__, None])[self.risk],
            **{f"{term}_penalty": getattr(self, f"{term}_penalty") for term in TERMS},
            **self.metrics,
            "invalid": [self.invalid.get(index) for index in range(len(self.scores))],
        }
        return data_frame(columns, index=self.ids)

    def plot(self, axes: "Axes | None" = None, top: int = 15) -> "Axes":
        """Shows what each term takes from the scores of the `top` candidates."""
        axes = axes_or_new(axes)
        valid = [int(i) for i in np.argsort(-self.scores, kind="stable") if i not in self.invalid]
        shown = sorted(valid, key=lambda index: index != self.best_index)[:top]
        rows, left = range(len(shown)), np.zeros(len(shown))
        for term, share in zip(TERMS, self.shares, strict=True):
            lost = share * getattr(self, f"{term}_penalty")[shown]
            axes.barh(rows, lost, left=left, label=term)
            left = left + lost
        axes.set_yticks(rows, [plain_label(self._id(index)) for index in shown])
        axes.set(xlabel="score lost", ylabel="candidate, best first")
        axes.invert_yaxis()
        legend_beside(axes)
        return axes

    def __repr__(self) -> str:
        text = f"<Ranking of {len(self.scores)} candidates: {self.status}"
        if self.best_index is not None:
            text += f"; {self.best!r} is best with {self.scores[self.best_index]:.4f}"
        if self.margin is not None:
            over, score, term, metric = self.margin
            text += f", {score:.2g} above {self._id(over)!r} by {metric or term}"
        if self.invalid:
            text += f"; {len(self.invalid)} invalid"
        return text + ">"


def ranking_of(
    status: str,
    best_index: int | None,
    table: Array,
    quality_skipped: str | None,
    details: tuple[Any, ...],
    cycle: Arguments,
) -> Ranking:
    """`table` has a row each for the scores, the three penalties and the metrics."""
    ranking = object.__new__(Ranking)
    ranking.status, ranking.best_index, ranking.scores = status, best_index, table[0]
    ranking.quality_skipped, ranking.ids = quality_skipped, cycle.ids
    ranking._make_rest = functools.partial(_attributes, table, details, cycle.object_ids)
    return ranking


def _attributes(
    table: Array, details: tuple[Any, ...], object_ids: list[str | int]
) -> dict[str, Any]:
    margin, metric_names, risk, invalid, shares, validation = details
    return {
        "margin": margin and Margin(*margin),
        "safety_penalty": table[1],
        "source_penalty": table[2],
        "quality_penalty": table[3],
        "metrics": {name: table[row] for row, name in enumerate(metric_names, 4)},
        "risk": np.frombuffer(bytearray(risk), np.int8),
        "invalid": invalid,
        "shares": shares,
        "validation": validation and Validation(*(*validation, object_ids)),
    }


@dataclass(repr=False)
class RankedLog:
    """The ranking of a whole log. Its repr is the summary that the command prints.

    Attributes:
        figures: The summary's numbers, by the keys of --fail-above.
    """

    figures: dict[str, float]
    _text: str
    _lines: bytes

    @functools.cached_property
    def cycles(self) -> list[Record]:
        """The records of `trajudge rank --json`."""
        return parse_records(self._lines)

    def to_dataframe(self) -> "DataFrame":
        """A row for each candidate of each cycle."""
        rows = [
            {key: cycle[key] for key in ("cycle", "stamp", "status")}
            | {"best": index == cycle["best_index"]}
            | {key: value for key, value in candidate.items() if key != "metrics"}
            | candidate.get("metrics", {})
            for cycle in self.cycles
            for index, candidate in enumerate(cycle["candidates"])
        ]
        return data_frame(rows)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows the best score of each cycle, coloured by the winner's generator."""
        axes = axes_or_new(axes)
        wins: dict[str, list[tuple[float, float]]] = {}
        for cycle in self.cycles:
            if cycle["best_index"] is not None:
                best = cycle["candidates"][cycle["best_index"]]
                time = cycle["stamp"] - self.cycles[0]["stamp"]
                wins.setdefault(best["generator"] or "unnamed", []).append((time, best["score"]))
        for generator, marks in wins.items():
            axes.plot(*zip(*marks, strict=True), ".", label=plain_label(generator))
        axes.set(xlabel="time [s]", ylabel="best score")
        legend_beside(axes)
        return axes

    def __repr__(self) -> str:
        return self._text.rstrip()
