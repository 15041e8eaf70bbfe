"""How far an estimated trajectory is from a reference."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _core
from ._arguments import Path, choice
from .pose_errors import Drift, Nees, PoseErrors
from .poses import PoseSource, pose_source

if TYPE_CHECKING:
    from typing_extensions import Unpack

RELATIONS = (
    "trans_part",
    "rot_part",
    "full",
    "angle_rad",
    "angle_deg",
    "point_distance",
    "point_distance_error_ratio",
    "se3_log",
    "weighted",
)


class Pairing(TypedDict, total=False):
    """How trajectories are read, paired and aligned, and where to report. See `ape`."""

    align: bool | Literal["yaw", "origin"]
    correct_scale: bool
    n_to_align: int | None
    t_max_diff: float
    t_offset: float | Literal["auto"]
    sync_method: Literal["nearest_time", "interpolation"]
    downsample: int | None
    motion_filter: tuple[float, float] | None
    project_to_plane: Literal["xy", "xz", "yz"] | None
    columns: Sequence[str] | None
    ref_columns: Sequence[str] | None
    est_columns: Sequence[str] | None
    time_unit: str | None
    ref_time_unit: str | None
    est_time_unit: str | None
    report: Path | None


class Matching(Pairing, total=False):
    """The same, and the part of the reference that counts."""

    t_start: float | None
    t_end: float | None


def matching_options(given: Pairing, kind: Any) -> dict[str, Any]:
    """The keyword arguments of `kind` as the extension reads them."""
    if not kind.__optional_keys__.issuperset(given):
        unknown = min(given.keys() - kind.__optional_keys__)
        raise TypeError(f"unexpected keyword argument {unknown!r}")
    options: dict[str, Any] = dict(given)
    options["correct_scale"] = bool(options.get("correct_scale"))
    if options.get("n_to_align") == -1:
        options["n_to_align"] = None
    align = options.get("align")
    if isinstance(align, str):
        options["align"] = 2 + choice("align", align, ("yaw", "origin"))
    else:
        options["align"] = 1 if align else 0
    if isinstance(offset := options.get("t_offset"), str):
        choice("t_offset", offset, ("auto",))
        options |= {"t_offset": None, "estimate_offset": True}
    if method := options.get("sync_method"):
        options["sync_method"] = choice("sync_method", method, ("nearest_time", "interpolation"))
    if plane := options.get("project_to_plane"):
        options["project_to_plane"] = choice("project_to_plane", plane, ("xy", "xz", "yz"))
    return options


def _arguments(
    reference: PoseSource, estimate: PoseSource, matching: Matching, **own: Any
) -> tuple[object, object, dict[str, Any]]:
    own.update(matching_options(matching, Matching))
    fixed, moving = pose_source("reference", reference), pose_source("estimate", estimate)
    own["inputs"] = [source[0] for source in (fixed, moving) if isinstance(source, tuple)]
    return fixed, moving, own


def ape(
    reference: PoseSource,
    estimate: PoseSource,
    *,
    relation: str = "trans_part",
    rotation_weight: float = 1.0,
    unit: str | None = None,
    per_axis: bool = False,
    save_results: Path | None = None,
    **matching: "Unpack[Matching]",
) -> PoseErrors:
    """The absolute pose error. By default its RMSE is what papers call ATE.

    Args:
        reference, estimate: Each a path, a (bag, topic) pair, Poses, or an array: (N, 8) as in a
            TUM file, (N, 7) without the time, (N, 4) or (N, 3) without the quaternion, or
            (N, 4, 4), (N, 3, 4) or (N, 12) matrices. Without times, rows are paired in order.
        relation: "trans_part", "rot_part", "full", "angle_rad", "angle_deg", "point_distance",
            "se3_log" or "weighted".
        rotation_weight: In m²/rad², for "weighted".
        unit: "mm", "cm", "m", "km", "deg" or "rad", in place of the relation's own.
        per_axis: Give each axis all statistics in the record, and not only its RMSE.
        save_results: A zip file for `res` and evo_res.
        align: True for the best rotation and translation, "yaw" to turn only about z, or
            "origin" to put the first poses on each other.
        correct_scale: Fit the scale too.
        n_to_align: Fit only so many poses, from the start; None or -1 is all.
        t_max_diff: How far apart the stamps of a pair may be; 0.01 s.
        t_offset: Seconds added to the estimate's stamps; "auto" finds them from the motion.
        t_start, t_end: Leave out the reference before and after these stamps.
        sync_method: "nearest_time" or "interpolation".
        downsample: Keep at most so many pairs.
        motion_filter: Keep a pair only after moving or turning this far: (m, degrees).
        project_to_plane: "xy", "xz" or "yz".
        columns, time_unit: Of tables, as for `read_poses`. With ref_ or est_ before the name,
            only of the reference or of the estimate.
        report: A file for the HTML page of the result.
    """
    arguments = _arguments(
        reference,
        estimate,
        matching,
        relation=choice("relation", relation, RELATIONS),
        rotation_weight=rotation_weight,
        unit=unit,
        per_axis=bool(per_axis),
        save_results=save_results,
    )
    return PoseErrors(*_core.pose_errors(*arguments))


def rpe(
    reference: PoseSource,
    estimate: PoseSource,
    delta: float = 1,
    delta_unit: str = "f",
    *,
    all_pairs: bool = False,
    delta_tol: float = 0.1,
    pairs_from_reference: bool = False,
    relation: str = "trans_part",
    rotation_weight: float = 1.0,
    unit: str | None = None,
    per_axis: bool = False,
    save_results: Path | None = None,
    **matching: "Unpack[Matching]",
) -> PoseErrors:
    """The relative pose error: that of the motion over each stretch of length `delta`.

    Args:
        delta_unit: "f" (frames), "m", "d" (degrees), "r" (radians) or "s".
        all_pairs: Start a stretch at every pose.
        delta_tol: For all_pairs, as a share of delta.
        pairs_from_reference: Measure delta on the reference.

    The other arguments are those of `ape`.
    """
    arguments = _arguments(
        reference,
        estimate,
        matching,
        delta=delta,
        delta_unit=choice("delta_unit", delta_unit, ("f", "m", "d", "r", "s")),
        all_pairs=bool(all_pairs),
        delta_tol=delta_tol,
        pairs_from_reference=bool(pairs_from_reference),
        relation=choice("relation", relation, RELATIONS),
        rotation_weight=rotation_weight,
        unit=unit,
        per_axis=bool(per_axis),
        save_results=save_results,
    )
    return PoseErrors(*_core.pose_errors(*arguments))


def drift(
    reference: PoseSource,
    estimate: PoseSource,
    *,
    lengths: Sequence[float] | None = None,
    subtrajectories: bool = False,
    **matching: "Unpack[Matching]",
) -> Drift:
    """KITTI's drift, over segments of `lengths` in m: by default 100, 200 and so on to 800.

    With `subtrajectories` a segment starts at every pose. The rest are the arguments of `ape`.
    """
    own = {"lengths": lengths, "subtrajectories": bool(subtrajectories)}
    return Drift(*_core.drift(*_arguments(reference, estimate, matching, **own)))


def nees(reference: PoseSource, estimate: PoseSource, **matching: "Unpack[Matching]") -> Nees:
    """Whether an estimate knows its own errors. It must be a file with covariances.

    The arguments are those of `ape`.
    """
    return Nees(*_core.nees(*_arguments(reference, estimate, matching, covariances=True)))
