"""What results share: the command's text and records, and the optional libraries."""

import functools
import importlib
import json
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar, cast

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

T = TypeVar("T")

Record: TypeAlias = dict[str, Any]
"""One line of a command's --json output."""


def parse_records(lines: bytes) -> list[Record]:
    return [json.loads(line) for line in lines.splitlines()]


class CommandResult:
    """A result that holds what its command prints. Its repr is the command's text."""

    _record: bytes
    _text: str

    @functools.cached_property
    def record(self) -> Record:
        """What the command prints with --json: every figure, also those without an attribute."""
        return dict(json.loads(self._record))

    def __repr__(self) -> str:
        return self._text.rstrip()


class Later(Generic[T]):
    """A value that the extension converts when it is first read, or pickled."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make

    @functools.cached_property
    def value(self) -> T:
        return self._make()

    def __getstate__(self) -> dict[str, T]:
        return {"value": self.value}


def optional_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        package = name.partition(".")[0]
        raise ModuleNotFoundError(f"this needs {package}: pip install {package}") from error


def data_frame(data: Any, **options: Any) -> "DataFrame":
    return optional_module("pandas").DataFrame(data, **options)


def axes_or_new(axes: "Axes | None") -> "Axes":
    if axes is None:
        _, axes = optional_module("matplotlib.pyplot").subplots(layout="constrained")
    return cast("Axes", axes)


def plain_label(text: object) -> str:
    """Keeps matplotlib from reading a user's name as a formula."""
    return str(text).replace("$", r"\$")
