"""Turns what users pass into what the extension takes."""

import functools
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .errors import Error

Array: TypeAlias = NDArray[np.float64]
Path: TypeAlias = str | os.PathLike[str]
Parameters: TypeAlias = Path | Mapping[str, Any] | Sequence[Path | Mapping[str, Any]] | None
"""ROS parameter files, dictionaries with dotted or nested keys, or a list of both."""

FilesAndOverrides: TypeAlias = tuple[list[Path], list[str]]
Shape: TypeAlias = tuple[int | str, ...]
"""A name, such as "N", stands for any length."""

_FLOAT64 = np.dtype(np.float64)
_NUMBERS = frozenset((float, int))
_PLAIN = (tuple, list, np.ndarray)


def as_array(name: str, value: Any, *shapes: Shape) -> Array:
    """A C-contiguous float64 array of one of `shapes`: `value` itself, if it is one already."""
    if type(value) is np.ndarray and value.dtype is _FLOAT64 and value.flags.c_contiguous:
        array: Array = value
    elif type(value) is tuple and _NUMBERS.issuperset(map(type, value)):
        array = np.array(value, _FLOAT64)
    else:
        array = _converted(name, value, shapes)
    if (shape := array.shape) in shapes or _fits_any(shape, shapes):
        return array
    raise Error(f"{name} must have the shape {_described(shapes)}, not {shape}")


def optional_array(name: str, value: Any, *shapes: Shape) -> Array | None:
    return None if value is None else as_array(name, value, *shapes)


def as_number(name: str, value: Any) -> float:
    """A time may also be a datetime64 or a timedelta64."""
    return float(value if type(value) in (float, int) else as_array(name, value, ()))


def _converted(name: str, value: Any, shapes: Sequence[Shape]) -> Array:
    try:
        array = np.asanyarray(value) if type(value) in _PLAIN else _unwrapped(value)
        if type(array) is np.ndarray and array.dtype.kind in "fiu":
            return np.asarray(array, _FLOAT64, "C")
        if array.dtype.kind in "mM":
            array = (array - np.zeros((), array.dtype)) / np.timedelta64(1, "s")
        if array.dtype.kind == "c":
            raise TypeError("it is complex")
        if isinstance(array, np.ma.MaskedArray):
            array = np.ma.filled(array.astype(np.float64), np.nan)
        return np.asarray(array, np.float64, order="C")
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        wanted = _described(shapes)
        raise Error(f"{name} must be real numbers of the shape {wanted}: {error}") from None


def _unwrapped(value: Any) -> NDArray[Any]:
    if getattr(getattr(value, "dtype", None), "tz", None):  # Dates of pandas, with a time zone.
        return np.asarray(value, "datetime64[ns]")
    # A tensor that tracks gradients refuses to become an array.
    tensor = value.detach() if hasattr(value, "detach") else value
    if hasattr(tensor, "__dlpack__") and not hasattr(tensor, "__array__"):
        return np.from_dlpack(tensor)
    array: NDArray[Any] = np.asanyarray(tensor)
    return array


@functools.lru_cache(maxsize=256)
def _fits_any(shape: tuple[int, ...], shapes: tuple[Shape, ...]) -> bool:
    return any(_fits(shape, wanted) for wanted in shapes)


def _fits(shape: tuple[int, ...], wanted: Shape) -> bool:
    if len(shape) != len(wanted):
        return False
    for length, other in zip(shape, wanted, strict=True):
        if length != other and not isinstance(other, str):
            return False
    return True


def _described(shapes: Sequence[Shape]) -> str:
    return " or ".join(str(shape).replace("'", "") for shape in shapes)


def choice(name: str, value: str, choices: Sequence[str]) -> int:
    """The index of `value`, which is that of a C++ enumerator."""
    if value not in choices:
        raise Error(f"{name}: {value!r} is none of {', '.join(choices)}")
    return choices.index(value)


def split_parameters(parameters: Parameters) -> FilesAndOverrides:
    """The files, and the dictionaries' entries as they would follow --set."""
    if parameters is None:
        return [], []
    files: list[Path] = []
    overrides: list[str] = []
    one = isinstance(parameters, str) or not isinstance(parameters, Sequence)
    for source in [parameters] if one else parameters:  # type: ignore[union-attr]
        if isinstance(source, Mapping):
            overrides.extend(_assignments(source, ""))
        elif isinstance(source, str | os.PathLike):
            files.append(source)
        else:
            raise TypeError(f"parameters must be paths or dictionaries, not {source!r}")
    return files, overrides


def _assignments(parameters: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for key, value in parameters.items():
        if isinstance(value, Mapping):
            yield from _assignments(value, "" if key == "ros__parameters" else f"{prefix}{key}.")
        elif value is None:
            raise Error(f"parameter {prefix}{key} is None; give it a value or leave it out")
        else:
            yield f"{prefix}{key}={as_yaml(value)}"


def as_yaml(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a parameter must be a number, a string or a list of them, not {value!r}")
