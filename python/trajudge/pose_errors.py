"""The results of judging an estimate against a reference."""

import functools
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import Array
from ._results import Later, Record, axes_or_new, data_frame, legend_beside
from .poses import Poses

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class _Evaluation:
    def __init__(self, *parts: Callable[[], Any]) -> None:
        self._printout, self._poses, self._arrays = map(Later, parts)

    @functools.cached_property
    def record(self) -> Record:
        """That of the command's --json, with the alignment and the clock offset."""
        return dict(json.loads(self._printout.value[0]))

    @property
    def reference(self) -> Poses:
        """The reference's poses that were matched."""
        return Poses(*self._poses.value[0])

    @property
    def estimate(self) -> Poses:
        """Their partners, after any alignment."""
        return Poses(*self._poses.value[1])

    def _moments(self) -> tuple[str, NDArray[Any]]:
        t = self.estimate.t
        return ("frame", np.arange(len(self.estimate))) if t is None else ("t", t)

    def _plot_over_time(self, axes: "Axes", poses: Any, values: Array, **style: Any) -> None:
        name, moments = self._moments()
        axes.plot(moments[poses] - moments[0], values, linewidth=0.8, **style)
        axes.set(xlabel="time [s]" if name == "t" else name)

    def __repr__(self) -> str:
        return str(self._printout.value[1]).rstrip()


class PoseErrors(_Evaluation):
    """Absolute or relative pose errors. Its repr is what the command prints.

    Attributes:
        stats: The rmse, mean, median, std, min, max and sse of `errors`.
    """

    def __init__(self, parts: tuple[Callable[[], Any], ...], stats: dict[str, float]) -> None:
        super().__init__(*parts)
        self.stats = stats

    @property
    def unit(self) -> str:
        """That of `errors`."""
        return str(self.record["unit"])

    @property
    def errors(self) -> Array:
        """One for each matched pose, or for each stretch."""
        return np.asarray(self._arrays.value[0])

    @property
    def rotation_deg(self) -> Array:
        """The errors of orientation; empty without orientations."""
        return np.asarray(self._arrays.value[1])

    def to_dataframe(self) -> "DataFrame":
        """A row for each error, at the time of its pose or of the end of its stretch."""
        name, moments = self._moments()
        columns = {name: moments[self._arrays.value[2]], "error": self.errors}
        return data_frame(
            columns | ({"rotation_deg": self.rotation_deg} if self.rotation_deg.size else {})
        )

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows the errors over time, with their RMSE."""
        axes = axes_or_new(axes)
        self._plot_over_time(axes, self._arrays.value[2], self.errors, label="error")
        axes.axhline(self.stats["rmse"], color="C1", linestyle="--", label="RMSE")
        axes.set(ylabel=f"error [{self.unit}]" if self.unit else "error")
        legend_beside(axes)
        return axes


class Drift(_Evaluation):
    """Mean errors over segments of the path. Its repr is what the command prints."""

    @property
    def stats(self) -> dict[str, float]:
        """The overall t_rel_percent and r_rel_deg_per_m."""
        return dict(self.record["stats"])

    def to_dataframe(self) -> "DataFrame":
        """A row for each length of segment."""
        columns = ["length", "segments", "t_rel_percent", "r_rel_deg_per_m"]
        return data_frame(self._arrays.value, columns=columns)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows the drift in translation by the length of segment."""
        axes = axes_or_new(axes)
        lengths, _, percent, _ = zip(*self._arrays.value, strict=True)
        axes.plot(lengths, percent, "o-")
        axes.set(xlabel="length [m]", ylabel="drift [%]", ylim=(0, None))
        return axes


class Nees(_Evaluation):
    """Normalised squared errors, which average 3 if the covariances are right."""

    @property
    def stats(self) -> dict[str, float]:
        """Those of the command's record."""
        return dict(self.record["stats"])

    def to_dataframe(self) -> "DataFrame":
        """A row for each matched pose; NaN where its covariance is unusable."""
        name, moments = self._moments()
        columns = {name: moments}
        for part, (poses, values) in zip(
            ("position", "orientation"), self._arrays.value, strict=True
        ):
            columns[part] = np.full(len(moments), np.nan)
            columns[part][poses] = values
        return data_frame(columns)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows the values over time."""
        axes = axes_or_new(axes)
        for part, (poses, values) in zip(
            ("position", "orientation"), self._arrays.value, strict=True
        ):
            self._plot_over_time(axes, poses, values, label=part)
        axes.axhline(3, color="0.4", linestyle="--", label="expected")
        axes.set(ylabel="NEES", yscale="log")
        legend_beside(axes)
        return axes
