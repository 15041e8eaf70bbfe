"""What results share: the command's text and records, and the optional libraries."""

import importlib
import json
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeAlias, cast

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

Record: TypeAlias = dict[str, Any]
"""One line of a command's --json output."""


def parse_records(lines: bytes) -> list[Record]:
    return [json.loads(line) for line in lines.splitlines()]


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
