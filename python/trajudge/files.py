"""The readers. Formats are recognised by content."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Array, Parameters, Path, split_parameters
from .scene import Area, CycleInputs, Object


class Topic(NamedTuple):
    """A topic of a bag."""

    name: str
    type: str
    messages: int


class Lanelet(NamedTuple):
    """A stretch of a lane: (M, 3) bounds, an (M, 2) centerline, and a limit in m/s."""

    id: int
    left: Array
    right: Array
    centerline: Array
    subtype: str
    speed_limit: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Cycle:
    """One cycle of a log.

    Attributes:
        inputs: The arguments for `Ranker.rank`.
        centerline: For `set_centerline`. It is the same list for as long as the route lasts.
        road: For `set_road`, likewise.
    """

    inputs: CycleInputs
    centerline: list[Array]
    road: list[Area]

    def __repr__(self) -> str:
        candidates, objects = len(self.inputs.get("ids") or ()), self.inputs.get("objects")
        others = "objects unknown" if objects is None else f"{len(objects)} objects"
        return f"<Cycle at {self.inputs.get('stamp')} s: {candidates} candidates, {others}>"


def read_cycles(
    log: Path,
    *,
    map: Path | None = None,
    route: Path | None = None,
    topics: Mapping[str, str] | None = None,
) -> Iterator[Cycle]:
    """Streams the cycles of a bag or of JSON Lines. The arguments are those of `rank`."""
    reader = _core.CycleReader({"log": log, "map": map, "route": route, "topics": topics})
    centerline: list[Array] = []
    road: list[Area] = []
    while (fields := reader.next()) is not None:
        centerline = fields.get("centerline", centerline)
        if "road" in fields:
            road = [Area(*area) for area in fields["road"]]
        yield Cycle(_inputs_of(fields), centerline, road)


def _inputs_of(fields: dict[str, Any]) -> CycleInputs:
    offsets, labels = fields["offsets"], fields["labels"]
    even = len(set(np.diff(offsets))) == 1
    t, x, y, yaw, v, v_lat = (
        column.reshape(len(labels), offsets[1]) if even else np.split(column, offsets)[1:-1]
        for column in fields["columns"]
    )
    ids, generator, risk, age = ([label[i] for label in labels] for i in range(4))
    return CycleInputs(
        t=t,
        x=x,
        y=y,
        yaw=yaw,
        v=v,
        v_lat=v_lat,
        ids=ids,
        generator=generator,
        risk=risk,
        age=age,
        ego=fields.get("ego"),
        stamp=fields["stamp"],
        objects=[Object(**one) for one in fields["objects"]] if "objects" in fields else None,
        speed_limit=fields["speed_limit"],
    )


def read_table(path: Path) -> dict[str | int, Array]:
    """The numeric columns of a table such as CSV, by name, or by index if a name is not its own.

    Missing values are NaN, and dates are seconds.
    """
    columns: dict[str | int, Array] = {}
    for index, name, values in _core.read_table(path):
        columns[name if name and name not in columns else index] = values
    return columns


def read_topics(bag: Path) -> list[Topic]:
    """What a ROS 1 or ROS 2 bag holds."""
    return [Topic(*fields) for fields in _core.read_topics(bag)]


def read_lanelets(map: Path) -> list[Lanelet]:
    """The lanelets of a Lanelet2 .osm file, in the map frame."""
    return [Lanelet(*fields) for fields in _core.read_lanelets(map)]


def read_centerline(map: Path, route: Path) -> list[Array]:
    """The middle of a route's lanes, for `Ranker.set_centerline`."""
    return _core.read_centerline(map, route)


def read_parameters(parameters: Parameters) -> dict[str, Any]:
    """What ROS parameter files give the ranker, by dotted key."""
    return _core.read_parameters(split_parameters(parameters))
