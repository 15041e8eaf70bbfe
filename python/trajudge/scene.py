"""The input of one cycle of the validator and the ranker."""

import contextlib
import enum
import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Array, as_array, as_number, optional_array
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

    id: str | int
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
        for name in ("length", "width", "radius", "dt", "appears", "vanishes"):
            if type(value := getattr(self, name)) is not float and value is not None:
                setattr(self, name, as_number(f"{name} of object {self.id!r}", value))


@dataclass(frozen=True, eq=False)
class Area:
    """A part of the road: an (M, 2) outline, and a speed limit in m/s."""

    outline: ArrayLike
    speed_limit: float | None = None


Risks: TypeAlias = ArrayLike | Sequence[str | int | None] | None
Objects: TypeAlias = Sequence[Object | Mapping[str, Any]] | None


class _Points(TypedDict):
    t: ArrayLike
    x: ArrayLike
    y: ArrayLike
    yaw: ArrayLike
    v: ArrayLike


class CycleInputs(_Points, total=False):
    """The keyword arguments of `Ranker.rank` and `Validator.validate`."""

    v_lat: ArrayLike | None
    risk: Risks
    generator: ArrayLike | None
    ids: Sequence[object] | None
    ego: ArrayLike | None
    stamp: float | None
    age: ArrayLike | None
    objects: Objects
    speed_limit: float | None


class Arguments:
    """CycleInputs after their checks, as the extension reads them."""

    def __init__(
        self,
        t: Any,
        x: Any,
        y: Any,
        yaw: Any,
        v: Any,
        v_lat: Any,
        risk: Any,
        generator: Any,
        ids: Any,
        ego: Any,
        stamp: float | None,
        age: Any,
        objects: Any,
        speed_limit: float | None,
    ) -> None:
        if isinstance(x, (list, tuple)) and _is_ragged(x):
            self._join_rows(t, x, y, yaw, v, v_lat)
        else:
            self._take_matrices(t, x, y, yaw, v, v_lat)
        count = len(self.offsets) - 1
        self.risk = _labels("risk", risk, count)
        self.generator = _labels("generator", generator, count)
        self.ids = None if ids is None else _one_each("ids", ids, count)
        self.ego = None if ego is None else as_array("ego", ego, (4,), (3,))
        self.stamp = 0.0 if stamp is None else as_number("stamp", stamp)
        self.age = None if age is None else as_array("age", age, (count,))
        self.speed_limit = None if speed_limit is None else as_number("speed_limit", speed_limit)
        self.objects = None
        self.object_ids: list[str | int] = []
        if objects is not None:
            self.objects = [one if isinstance(one, Object) else Object(**one) for one in objects]
            self.object_ids = [one.id for one in self.objects]

    def _take_matrices(self, t: Any, x: Any, y: Any, yaw: Any, v: Any, v_lat: Any) -> None:
        self.x = as_array("x", x, ("N", "P"))
        shape = self.x.shape
        self.y = as_array("y", y, shape)
        self.yaw = as_array("yaw", yaw, shape)
        self.v = as_array("v", v, shape)
        self.v_lat = None if v_lat is None else as_array("v_lat", v_lat, shape)
        self.t = as_array("t", t, shape, shape[1:])
        self.shared_times = self.t.ndim == 1
        self.offsets = _even_offsets(*shape)

    def _join_rows(self, t: Any, x: Any, y: Any, yaw: Any, v: Any, v_lat: Any) -> None:
        lengths = list(map(len, x))
        if not isinstance(t, (list, tuple)) or (len(t) > 0 and np.ndim(t[0]) == 0):
            t = _shared_rows(t, lengths)
        self.t = _joined("t", t, lengths)
        self.x = _joined("x", x, lengths)
        self.y = _joined("y", y, lengths)
        self.yaw = _joined("yaw", yaw, lengths)
        self.v = _joined("v", v, lengths)
        self.v_lat = None if v_lat is None else _joined("v_lat", v_lat, lengths)
        self.shared_times = False
        self.offsets = np.cumsum([0, *lengths], dtype=np.uintp)


def _is_ragged(rows: Sequence[Any]) -> bool:
    try:
        return len(set(map(len, rows))) != 1
    except TypeError:  # They are no rows.
        return False


def _shared_rows(t: Any, lengths: list[int]) -> Any:
    """Each candidate takes as many of one row of times as it has points."""
    if getattr(t, "dtype", None) == np.object_ or np.ndim(t) != 1:
        return t
    times = as_array("t", t, ("P",))
    return [times[:length] for length in lengths]


def _joined(name: str, rows: Any, lengths: list[int]) -> Array:
    if not hasattr(rows, "__len__"):
        raise Error(f"{name} must have {len(lengths)} rows, as x has, not be {rows!r}")
    if len(rows) != len(lengths):
        raise Error(f"{name} must have {len(lengths)} rows, as x has, not {len(rows)}")
    if set(map(type, rows)) == {np.ndarray}:
        # One call joins sound rows; otherwise the loop below converts them, or names the bad one.
        with contextlib.suppress(TypeError, ValueError):
            joined: Array = np.concatenate(rows, dtype=np.float64)
            if joined.ndim == 1 and list(map(len, rows)) == lengths:
                return joined
    checked = [as_array(f"{name}[{i}]", row, (lengths[i],)) for i, row in enumerate(rows)]
    return np.concatenate([np.empty(0), *checked])


@functools.lru_cache(maxsize=8)
def _even_offsets(count: int, points: int) -> NDArray[np.uintp]:
    return np.arange(count + 1, dtype=np.uintp) * np.uintp(points)


def _labels(name: str, value: Any, count: int) -> list[Any]:
    """A list of one holds for all."""
    if value is None or type(value) is str:
        return [value]
    if hasattr(value, "tolist"):
        value = value.tolist()
    if type(value) is list and len(value) == count:
        return value
    return [value] if isinstance(value, (str, int, float)) else _one_each(name, value, count)


def _one_each(name: str, value: Any, count: int) -> list[Any]:
    if not isinstance(value, Iterable):
        raise Error(f"{name} must have the shape ({count},), not ()")
    values: list[Any] = value.tolist() if hasattr(value, "tolist") else list(value)
    if len(values) != count:
        raise Error(f"{name} must have the shape ({count},), not ({len(values)},)")
    return values
