"""Grid maps for the local planner."""

import math
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Path, as_array
from ._results import axes_or_new
from .errors import Error

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False)
class Map:
    """A grid, laid out as in a ROS OccupancyGrid.

    Attributes:
        cells: (H, W), row by row from the lowest y: 0 is free, 100 occupied and -1 unknown.
            Booleans say which cells are occupied.
        resolution: The side of a cell, in m.
        origin: The lower left corner.
        holds_costs: The cells are Nav2's costs from 0 to 255 instead, and are not inflated.
    """

    cells: NDArray[Any]
    resolution: float
    origin: tuple[float, float] = (0.0, 0.0)
    holds_costs: bool = False

    def __post_init__(self) -> None:
        low, high, kind = (0, 255, np.uint8) if self.holds_costs else (-1, 100, np.int8)
        cells = np.asarray(self.cells)
        if cells.dtype == bool:
            cells = cells * kind(254 if self.holds_costs else 100)
        if cells.ndim != 2 or cells.size == 0:
            raise Error(f"cells must have the shape (H, W), not {cells.shape}")
        if not low <= cells.min() <= cells.max() <= high or (
            cells.dtype.kind == "f" and (cells != cells.astype(kind)).any()
        ):
            raise Error(f"cells must be whole numbers from {low} to {high}")
        x, y = as_array("origin", self.origin, (2,)).tolist()
        if not (self.resolution > 0 and math.isfinite(self.resolution + x + y)):
            raise Error("resolution must be above 0, and it and origin must be finite")
        self.cells, self.origin = np.ascontiguousarray(cells, kind), (x, y)

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the cells: obstacles dark, and unknown ones grey."""
        axes = axes_or_new(axes)
        unknown, full = (255, 254) if self.holds_costs else (-1, 100)
        shade = np.where(self.cells == unknown, 0.25, self.cells / full)
        (x, y), (height, width) = self.origin, np.multiply(self.cells.shape, self.resolution)
        extent = (x, x + width, y, y + height)
        axes.imshow(shade, cmap="Greys", vmin=0, vmax=1, origin="lower", extent=extent)
        axes.set(xlabel="x [m]", ylabel="y [m]")
        return axes

    def __repr__(self) -> str:
        height, width = self.cells.shape
        return f"<Map of {width} x {height} cells of {self.resolution:g} m from {self.origin}>"


def read_map(path: Path) -> Map:
    """A ROS map: its YAML file, and the image that this names."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"a map must be a Map or the path of one, not {type(path).__name__}")
    return Map(*_core.read_map(path))
