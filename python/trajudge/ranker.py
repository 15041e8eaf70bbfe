"""Validating and ranking candidate trajectories."""

import operator
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Array, Parameters, Path, as_array, split_parameters
from .errors import warn
from .extensions import Checks, Metrics, ranker_setup
from .ranking import RankedLog, Ranking, ranking_of
from .scene import Area, Arguments, Objects, Risks
from .validation import Validation

REMEDIES = {
    "no_ego": "there is no ego pose; pass ego=(x, y, yaw, v)",
    "no_route": "there is no route; call set_centerline, or set "
    "evaluation.lateral_deviation.enable to False",
    "no_objects": "a listed metric needs the objects; pass objects, or [] if there are none",
}


class _Judge:
    """Owns the extension's validator and ranker. A pickle holds their set-up, not their history."""

    def __init__(
        self, parameters: Parameters, metrics: Metrics, checks: Checks, validate: bool, threads: int
    ) -> None:
        setup, own_metrics, own_checks = ranker_setup(parameters, metrics, checks)
        self._options = own_metrics, own_checks, bool(validate), operator.index(threads)
        self._selector = _core.Selector(setup, *self._options)
        self._lock = threading.Lock()
        self._centerline: list[Array] = []
        self._road: list[tuple[Array, float | None]] = []

    @property
    def parameters(self) -> dict[str, Any]:
        """Every parameter with the value in force."""
        return self._selector.parameters()

    def set_road(self, areas: Iterable[Area | ArrayLike] | None) -> None:
        """Sets where the vehicle may drive: the union of Areas or of (M, 2) outlines."""
        parts = (
            [] if areas is None else [one if isinstance(one, Area) else Area(one) for one in areas]
        )
        road = [
            (as_array(f"areas[{i}]", part.outline, ("M", 2)).copy(), part.speed_limit)
            for i, part in enumerate(parts)
        ]
        with self._lock:
            self._selector.set_road(road)
            self._road = road

    def __repr__(self) -> str:
        metrics, checks, _, _ = self._options
        parts = [
            f"a route of {sum(map(len, self._centerline))} points" if self._centerline else "",
            f"a road of {len(self._road)} areas" if self._road else "",
            *metrics,
            *checks,
        ]
        return (
            f"<{type(self).__name__} with {', '.join(filter(None, parts)) or 'no route or road'}>"
        )

    def __getstate__(self) -> tuple[Any, ...]:
        return self.parameters, self._options, self._centerline, self._road

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        parameters, self._options, self._centerline, self._road = state
        self._selector = _core.Selector(split_parameters(parameters), *self._options)
        self._selector.set_centerline(self._centerline)
        self._selector.set_road(self._road)
        self._lock = threading.Lock()


class Validator(_Judge):
    """Grades the risk of candidates: collisions, the road, feasibility and comfort.

    Args:
        parameters: ROS parameter files, dictionaries, or a list of both. Dictionaries win.
        checks: Your own, by name.
        threads: At most so many; 0 is one per core.
    """

    def __init__(
        self, parameters: Parameters = None, *, checks: Checks = None, threads: int = 1
    ) -> None:
        super().__init__(parameters, None, checks, True, threads)

    def validate(
        self,
        *,
        t: ArrayLike,
        x: ArrayLike,
        y: ArrayLike,
        yaw: ArrayLike,
        v: ArrayLike,
        v_lat: ArrayLike | None = None,
        risk: Risks = None,
        generator: ArrayLike | None = None,
        ids: Sequence[object] | None = None,
        ego: ArrayLike | None = None,
        stamp: float | None = None,
        age: ArrayLike | None = None,
        objects: Objects = None,
        speed_limit: float | None = None,
    ) -> Validation:
        """Validates one cycle. It takes the arguments of `Ranker.rank`."""
        cycle = Arguments(
            t, x, y, yaw, v, v_lat, risk, generator, ids, ego, stamp, age, objects, speed_limit
        )
        with self._lock:
            return Validation(*self._selector.validate(cycle), cycle.object_ids)


class Ranker(_Judge):
    """Scores candidates by safety, source and quality, and remembers the winners.

    Args:
        parameters: ROS parameter files, dictionaries, or a list of both. Dictionaries win.
        metrics: Your own, by name. They count besides the listed ones, and turn quality on.
        checks: Your own for the validator, by name.
        validate: Validate all candidates, and not only those without a risk.
        threads: At most so many; 0 is one per core.
    """

    def __init__(
        self,
        parameters: Parameters = None,
        *,
        metrics: Metrics = None,
        checks: Checks = None,
        validate: bool = False,
        threads: int = 1,
    ) -> None:
        super().__init__(parameters, metrics, checks, validate, threads)

    def set_centerline(self, xy: ArrayLike | Sequence[ArrayLike] | None) -> None:
        """Sets the route: (M, 2) points, or a list of such pieces if it changes lanes."""
        if isinstance(xy, list | tuple) and all(_is_table(piece) for piece in xy):
            pieces = [as_array(f"xy[{i}]", piece, ("M", 2)).copy() for i, piece in enumerate(xy)]
        else:
            pieces = [] if xy is None else [as_array("xy", xy, ("M", 2)).copy()]
        with self._lock:
            self._selector.set_centerline(pieces)
            self._centerline = pieces

    def reset(self) -> None:
        """Forgets earlier winners."""
        with self._lock:
            self._selector.reset()

    def rank(
        self,
        *,
        t: ArrayLike,
        x: ArrayLike,
        y: ArrayLike,
        yaw: ArrayLike,
        v: ArrayLike,
        v_lat: ArrayLike | None = None,
        risk: Risks = None,
        generator: ArrayLike | None = None,
        ids: Sequence[object] | None = None,
        ego: ArrayLike | None = None,
        stamp: float | None = None,
        age: ArrayLike | None = None,
        objects: Objects = None,
        speed_limit: float | None = None,
    ) -> Ranking:
        """Ranks N candidates of P points: the middle of the rear axle, in the map frame and SI.

        Args:
            t: (N, P) or (P,) seconds from the stamp.
            x, y, yaw, v: (N, P) each, or lists of rows that differ in length. A shorter row
                takes the first times of a (P,) `t`.
            v_lat: The speed to the left, likewise.
            risk: A RiskLevel, its name or its number, for each or for all. The validator grades a
                candidate without one.
            generator: The planner's name, for each or for all.
            ids: Names for the result.
            ego: (x, y, yaw, v) of the vehicle, which quality needs. `v` may be left out.
            stamp: The time in s. Without it the cycle stands alone, with no earlier winners.
            age: (N,) seconds by which each candidate was planned before the stamp.
            objects: Objects, or dictionaries of their arguments. [] says that there are none.
            speed_limit: In m/s, besides those of the road.
        """
        cycle = Arguments(
            t, x, y, yaw, v, v_lat, risk, generator, ids, ego, stamp, age, objects, speed_limit
        )
        with self._lock:
            if stamp is None:
                self._selector.reset()
            fields = self._selector.rank(cycle)
        status, best, table, details, skipped, times_derived, unknown_generator = fields
        if skipped in REMEDIES and best is not None:
            warn(f"quality is enabled but skipped, because {REMEDIES[skipped]}")
        if times_derived:
            warn(
                "every time of a candidate is 0, so its times are derived from distances and speeds"
            )
        if unknown_generator is not None:
            _warn_of_generator(cycle.generator[min(unknown_generator, len(cycle.generator) - 1)])
        return ranking_of(status, best, table, skipped, details, cycle)


def _is_table(value: Any) -> bool:
    return hasattr(value, "__len__") and len(value) > 0 and np.ndim(value[0]) == 1


def _warn_of_generator(name: str | None) -> None:
    if name:
        warn(
            f"generator {name!r} matches no known prefix, so its source penalty is 1; "
            "give it a level with source.prefixes"
        )


def rank(
    log: Path,
    parameters: Parameters = None,
    *,
    map: Path | None = None,
    route: Path | None = None,
    topics: Mapping[str, str] | None = None,
    validate: bool = False,
    metrics: Metrics = None,
    checks: Checks = None,
    output: Path | None = None,
    report: Path | None = None,
    records: bool = True,
    threads: int = 1,
) -> RankedLog:
    """Ranks every cycle of a bag or of JSON Lines, as `trajudge rank` does.

    Args:
        map: The Lanelet2 map that the route runs on.
        route: A route as YAML, in place of the log's own.
        topics: A bag's topics by role, where the choice is ambiguous.
        output: An MCAP file for the scored candidates.
        report: A file for the HTML page of the result.
        records: If false, only the summary is kept, and memory does not grow with the log.

    The other arguments are those of `Ranker`.
    """
    setup, own_metrics, own_checks = ranker_setup(parameters, metrics, checks)
    fields = _core.rank_log(
        log=log,
        parameters=setup,
        map=map,
        route=route,
        topics=topics,
        validate=bool(validate),
        metrics=own_metrics,
        checks=own_checks,
        output=output,
        report=report,
        records=bool(records),
        threads=threads,
    )
    return RankedLog(*fields)


def demo(
    parameters: Parameters = None,
    *,
    log: Path | None = None,
    metrics: Metrics = None,
    report: Path | None = None,
) -> RankedLog:
    """Ranks a generated drive, as `trajudge demo` does, and can write it to `log` as JSON Lines.

    The other arguments are those of `rank`.
    """
    setup, own_metrics, _ = ranker_setup(parameters, metrics, None)
    fields = _core.rank_demo(
        log=log, parameters=setup, metrics=own_metrics, report=report, records=True, threads=1
    )
    return RankedLog(*fields)
