"""Describing, editing and converting trajectories, and comparing saved results."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _core
from ._arguments import Array, Path, choice
from ._results import (
    Record,
    axes_or_new,
    data_frame,
    grouped_bars,
    legend_beside,
    parse_records,
    plain_label,
)
from .errors import Error
from .evaluation import Pairing, matching_options
from .poses import Poses, PoseSource, pose_source

if TYPE_CHECKING:
    import pathlib

    from matplotlib.axes import Axes
    from pandas import DataFrame
    from typing_extensions import Unpack

FORMATS = ("tum", "kitti", "bag", "bag2")
Format = Literal["tum", "kitti", "bag", "bag2"]


@dataclass(eq=False, repr=False)
class Trajectories:
    """Trajectories after their edits, with a reference last. Its repr is the command's table.

    Attributes:
        written: The files that were saved.
    """

    poses: list[Poses]
    written: "list[pathlib.Path]"
    _lines: bytes
    _text: str

    @functools.cached_property
    def records(self) -> list[Record]:
        """Those of `trajudge traj --json`: the name, length, periods and speeds of each."""
        return parse_records(self._lines)

    def to_dataframe(self) -> "DataFrame":
        """A row for each trajectory, by its name."""
        rows = [
            {key: one[key] for key in ("reference", "poses", "length", "duration")}
            | {"top_speed": one.get("speed", {}).get("max")}
            for one in self.records
        ]
        return data_frame(rows, index=[one["name"] for one in self.records])

    def plot(self, axes: "Axes | None" = None, plane: str = "xy") -> "Axes":
        """Draws the paths in a plane such as "xy" or "xz"."""
        axes = axes_or_new(axes)
        for poses, record in zip(self.poses, self.records, strict=True):
            style = {"color": "0.4", "linestyle": "--"} if record["reference"] else {}
            poses.plot(axes, plane, label=plain_label(record["name"]), **style)
        legend_beside(axes)
        return axes

    def __repr__(self) -> str:
        return self._text.rstrip()


def traj(
    *trajectories: PoseSource,
    ref: PoseSource | None = None,
    merge: bool = False,
    sync: bool = False,
    transform_left: Path | None = None,
    transform_right: Path | None = None,
    invert_transform: bool = False,
    propagate_transform: bool = False,
    save_as: Format | Sequence[Format] = (),
    output_dir: Path | None = None,
    overwrite: bool = False,
    **pairing: "Unpack[Pairing]",
) -> Trajectories:
    """Describes, aligns, transforms and converts trajectories, as `trajudge traj` does.

    Args:
        trajectories: Each as for `ape`. Arrays are named trajectory_0, trajectory_1 and so on.
        ref: The reference, for `sync` and for aligning.
        merge: Join all but the reference, by time.
        sync: Keep only poses that have a partner in the reference.
        transform_left: A file with a 4 x 4 matrix, or JSON with x, y, z, qx, qy, qz and qw,
            that changes the world frame.
        transform_right: One that changes the body frame.
        invert_transform: Apply the inverse of either.
        propagate_transform: Apply `transform_right` after every step, so that it adds up.
        save_as: Any of "tum", "kitti", "bag" (ROS 1) and "bag2".
        output_dir: The folder for those files; by default the current one.
        overwrite: Replace files of the same names, though never an input.

    The other arguments are those of `ape`, except `t_start` and `t_end`.
    """
    if not trajectories:
        raise Error("give at least one trajectory")
    named = {f"trajectory_{index}": source for index, source in enumerate(trajectories)}
    if ref is not None:
        named["reference"] = ref
    sources = [(pose_source(name, source), name) for name, source in named.items()]
    options = matching_options(pairing, Pairing) | {
        "inputs": [source[0] for source, _ in sources if isinstance(source, tuple)],
        "merge": bool(merge),
        "sync": bool(sync),
        "transform_left": transform_left,
        "transform_right": transform_right,
        "invert_transform": bool(invert_transform),
        "propagate_transform": bool(propagate_transform),
        "output_dir": output_dir,
        "overwrite": bool(overwrite),
    }
    for name in [save_as] if isinstance(save_as, str) else save_as:
        choice("save_as", name, FORMATS)
        options[f"save_as_{name}"] = True
    poses, *rest = _core.traj(sources, options)
    return Trajectories([Poses(*fields) for fields in poses], *rest)


@dataclass(eq=False, repr=False)
class SavedResults:
    """Results of `ape`, `rpe` or evo side by side. Its repr is the command's table.

    Attributes:
        errors: The values of each; empty if its file holds only statistics.
    """

    errors: list[Array]
    _lines: bytes
    _text: str

    @functools.cached_property
    def records(self) -> list[Record]:
        """Those of `trajudge res --json`."""
        return parse_records(self._lines)

    def to_dataframe(self) -> "DataFrame":
        """A row of statistics for each result, by the name of its estimate."""
        rows = [{**one["stats"], "metric": one["label"]} for one in self.records]
        return data_frame(rows, index=[one["estimate"] for one in self.records])

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Shows the RMSE, mean, median and largest error of each result."""
        axes = axes_or_new(axes)
        keys = ("rmse", "mean", "median", "max")
        series = {key: [one["stats"][key] for one in self.records] for key in keys}
        grouped_bars(axes, [one["estimate"] for one in self.records], series)
        labels = dict.fromkeys(one["label"] for one in self.records)
        axes.set(xlabel=plain_label(", ".join(labels)))
        return axes

    def __repr__(self) -> str:
        return self._text.rstrip()


def res(
    *files: Path,
    merge: bool = False,
    use_filenames: bool = False,
    ignore_title: bool = False,
    report: Path | None = None,
) -> SavedResults:
    """Compares the zips that `save_results` or evo wrote, as `trajudge res` does.

    Args:
        merge: Pool all their errors into one result.
        use_filenames: Name each result after its file, and not after its estimate.
        ignore_title: Do not warn of results that measure different things.
        report: A file for the HTML page of the result.
    """
    fields = _core.res(
        inputs=files,
        merge=bool(merge),
        use_filenames=bool(use_filenames),
        ignore_title=bool(ignore_title),
        report=report,
    )
    return SavedResults(*fields)
