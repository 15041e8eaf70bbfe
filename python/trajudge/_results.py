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


class Deferring:
    """A result with attributes that the extension makes when one is first read, or pickled."""

    _make_rest: Callable[[], dict[str, Any]]

    def __getstate__(self) -> dict[str, Any]:
        attributes = vars(self)
        if (make := attributes.get("_make_rest")) is not None:
            attributes.update(make() | attributes)  # What the user has set stays.
            attributes.pop("_make_rest", None)
        return attributes

    if not TYPE_CHECKING:  # A type checker would then allow any name.

        def __getattr__(self, name: str) -> Any:
            self.__getstate__()
            return object.__getattribute__(self, name)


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
        pyplot = optional_module("matplotlib.pyplot")
        _, axes = pyplot.subplots(figsize=(8, 4.5), layout="constrained")
    return cast("Axes", axes)


def legend_beside(axes: "Axes") -> None:
    """There it hides no data, and matplotlib need not search a million points for a place."""
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def note_in_middle(axes: "Axes", text: str) -> None:
    axes.text(0.5, 0.5, text, ha="center", va="center", transform=axes.transAxes)


def grouped_bars(axes: "Axes", names: list[str], series: dict[str, list[float]]) -> None:
    """A group of bars for each name, from the top down, with a bar for each series."""
    height = 0.8 / len(series)
    for place, (label, values) in enumerate(series.items()):
        rows = [row - 0.4 + (place + 0.5) * height for row in range(len(names))]
        axes.barh(rows, values, height, label=label)
    axes.set_yticks(range(len(names)), [plain_label(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    legend_beside(axes)


def plain_label(text: object) -> str:
    """Keeps matplotlib from reading a user's name as a formula."""
    return str(text).replace("$", r"\$")
