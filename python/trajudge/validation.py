"""What the validator finds."""

import bisect
import functools
import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arguments import Array
from ._results import axes_or_new, data_frame, legend_beside, note_in_middle, plain_label
from .scene import RiskLevel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class Finding(NamedTuple):
    """A rule that a candidate breaks.

    Attributes:
        time: Of the first offence, in s from the candidate's stamp.
        object: The id of the object concerned.
        shadow: It does not count toward the candidate's risk.
    """

    candidate: int
    check: str
    rule: str
    risk: RiskLevel
    time: float
    value: float
    limit: float
    unit: str
    object: str | int | None
    shadow: bool


@dataclass(eq=False, repr=False)
class Validation:
    """One cycle's validation.

    Attributes:
        risk: (N,) values of RiskLevel; -1 for a candidate that is invalid or was not graded.
        collisions_checked: If false, `safe` says nothing about objects.
        not_run: The input that each skipped check or rule lacked.
    """

    risk: NDArray[np.int8]
    collisions_checked: bool
    not_run: dict[str, str]
    _rows: Array
    _kinds: list[tuple[str, str, str]]
    _object_ids: list[str | int]

    @functools.cached_property
    def findings(self) -> list[Finding]:
        """Those of all candidates, in input order."""
        return [self._finding(*row) for row in self._rows.tolist()]

    def findings_of(self, candidate: int) -> list[Finding]:
        """Those of the candidate with this index."""
        index = range(len(self.risk))[candidate]
        owners = self._rows[:, 0]
        rows = self._rows[bisect.bisect_left(owners, index) : bisect.bisect_right(owners, index)]
        return [self._finding(*row) for row in rows.tolist()]

    def _finding(self, *row: float) -> Finding:
        candidate, kind, risk, time, value, limit, other, shadow = row
        check, rule, unit = self._kinds[int(kind)]
        name = self._object_ids[int(other)] if other >= 0 else None
        level = RiskLevel(int(risk))
        return Finding(
            int(candidate), check, rule, level, time, value, limit, unit, name, bool(shadow)
        )

    def to_dataframe(self) -> "DataFrame":
        """A row for each finding."""
        rows = [{**one._asdict(), "risk": one.risk.name} for one in self.findings]
        return data_frame(rows, columns=Finding._fields)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Marks when each candidate first breaks each check."""
        axes = axes_or_new(axes)
        checks = dict.fromkeys(one.check for one in self.findings)
        for check, marker in zip(checks, itertools.cycle("osD^v"), strict=False):
            marks = [(one.time, one.candidate) for one in self.findings if one.check == check]
            axes.plot(*zip(*marks, strict=True), marker, fillstyle="none", label=plain_label(check))
        axes.set(xlabel="time of the first offence [s]", ylabel="candidate")
        axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        axes.set(ylim=(-0.5, max(1, len(self.risk)) - 0.5))
        if not self.findings:
            note_in_middle(axes, "no findings")
        legend_beside(axes)
        return axes

    def __repr__(self) -> str:
        names = ["not graded", *RiskLevel.__members__]
        counts = zip(names, np.bincount(self.risk + 1), strict=False)
        parts = [", ".join(f"{count} {name}" for name, count in counts if count) or "no candidates"]
        parts += [f"{check} not run: no {lack}" for check, lack in self.not_run.items()]
        return f"<Validation: {'; '.join(parts)}>"
