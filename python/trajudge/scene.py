"""The input of one cycle of the validator and the ranker."""

import enum
import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Array, as_array, optional_array
from .errors import Error


class RiskLevel(enum.IntEnum):
    """Autoware's levels, with the values of its RiskLevel message."""

    safe = 0
    low_caution = 1
    high_caution = 2
    danger = 3
    fatal = 4


@dataclass(eq=False)
class Object:
    """A road user or an obstacle: a `length` and `width`, a `radius`, or a `polygon`, in m.

    Attributes:
        path: (K, 3) x, y and yaw of its centre, `dt` seconds apart; with one pose it stands.
            Past the last pose it keeps its velocity.
        polygon: (M, 2), in its own frame.
        appears: The time of the first pose, in s from the cycle's stamp.
        vanishes: The time at which it is gone.
    """

    id: str
    path: ArrayLike
    _: KW_ONLY
    length: float | None = None
    width: float | None = None
    radius: float | None = None
    polygon: ArrayLike | None = None
    dt: float = 0.1
    appears: float = 0.0
    vanishes: float = math.inf

    def __post_init__(self) -> None:
        self.path = as_array(f"path of object {self.id!r}", self.path, ("K", 3), (3,))
        self.polygon = optional_array(f"polygon of object {self.id!r}", self.polygon, ("M", 2))
        given = [size is not None for size in (self.length, self.radius, self.polygon)]
        if sum(given) != 1 or (self.length is None) != (self.width is None):
            raise Error(f"object {self.id!r} needs a length and a width, a radius, or a polygon")


@dataclass(frozen=True, eq=False)
class Area:
    """A part of the road: an (M, 2) outline, and a speed limit in m/s."""

    outline: ArrayLike
    speed_limit: float | None = None


class _Points(TypedDict):
    t: ArrayLike
    x: ArrayLike
    y: ArrayLike
    yaw: ArrayLike
    v: ArrayLike


class CycleInputs(_Points, total=False):
    """The keyword arguments of `Ranker.rank` and `Validator.validate`."""

    v_lat: ArrayLike | None
    risk: ArrayLike | Sequence[str | int | None] | None
    generator: ArrayLike | None
    ids: Sequence[object] | None
    ego: ArrayLike | None
    stamp: float | None
    age: ArrayLike | None
    objects: Sequence[Object | Mapping[str, Any]] | None
    speed_limit: float | None


class Arguments:
    """CycleInputs after their checks, as the extension reads them."""

    def __init__(
        self,
        *,
        t: Any,
        x: Any,
        y: Any,
        yaw: Any,
        v: Any,
        v_lat: Any = None,
        risk: Any = None,
        generator: Any = None,
        ids: Any = None,
        ego: Any = None,
        stamp: float | None = None,
        age: Any = None,
        objects: Any = None,
        speed_limit: float | None = None,
    ) -> None:
        if _is_ragged(x):
            self._join_rows(t, x, y, yaw, v, v_lat)
        else:
            self._take_matrices(t, x, y, yaw, v, v_lat)
        count = len(self.offsets) - 1
        self.risk = _labels("risk", risk, count)
        self.generator = _labels("generator", generator, count)
        self.ids = None if ids is None else _one_each("ids", ids, count)
        self.ego = optional_array("ego", ego, (4,), (3,))
        self.stamp = 0.0 if stamp is None else float(stamp)
        self.age = optional_array("age", age, (count,))
        self.speed_limit = None if speed_limit is None else float(speed_limit)
        self.objects = None
        if objects is not None:
            self.objects = [one if isinstance(one, Object) else Object(**one) for one in objects]

    def _take_matrices(self, t: Any, x: Any, y: Any, yaw: Any, v: Any, v_lat: Any) -> None:
        self.x = as_array("x", x, ("N", "P"))
        shape = self.x.shape
        self.y = as_array("y", y, shape)
        self.yaw = as_array("yaw", yaw, shape)
        self.v = as_array("v", v, shape)
        self.v_lat = optional_array("v_lat", v_lat, shape)
        self.t = as_array("t", t, shape, shape[1:])
        self.shared_times = self.t.ndim == 1
        self.offsets = _even_offsets(*shape)

    def _join_rows(self, t: Any, x: Any, y: Any, yaw: Any, v: Any, v_lat: Any) -> None:
        lengths = [len(row) for row in x]
        self.t = _joined("t", t, lengths)
        self.x = _joined("x", x, lengths)
        self.y = _joined("y", y, lengths)
        self.yaw = _joined("yaw", yaw, lengths)
        self.v = _joined("v", v, lengths)
        self.v_lat = None if v_lat is None else _joined("v_lat", v_lat, lengths)
        self.shared_times = False
        self.offsets = np.cumsum([0, *lengths], dtype=np.uintp)


def _is_ragged(rows: Any) -> bool:
    return (
        isinstance(rows, list | tuple)
        and all(np.ndim(row) == 1 for row in rows)
        and len({len(row) for row in rows}) != 1
    )


def _joined(name: str, rows: Any, lengths: list[int]) -> Array:
    if len(rows) != len(lengths):
        raise Error(f"{name} must have {len(lengths)} rows, as x has, not {len(rows)}")
    checked = [as_array(f"{name}[{i}]", row, (lengths[i],)) for i, row in enumerate(rows)]
    return np.concatenate([np.empty(0), *checked])


@functools.lru_cache(maxsize=8)
def _even_offsets(count: int, points: int) -> NDArray[np.uintp]:
    return np.arange(count + 1, dtype=np.uintp) * np.uintp(points)


def _labels(name: str, value: Any, count: int) -> list[Any]:
    """A list of one holds for all."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | int | float):
        return [value]
    return _one_each(name, value, count)


def _one_each(name: str, value: Any, count: int) -> list[Any]:
    values: list[Any] = value.tolist() if hasattr(value, "tolist") else list(value)
    if len(values) != count:
        raise Error(f"{name} must have the shape ({count},), not ({len(values)},)")
    return values
