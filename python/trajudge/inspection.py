"""What a file holds, and what is wrong in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._arguments import Parameters, Path, split_parameters
from ._results import CommandResult, Record, data_frame

if TYPE_CHECKING:
    from pandas import DataFrame


class Remark(NamedTuple):
    """One finding of an inspection.

    Attributes:
        severity: "problem", "failure", "warning" or "note".
        part: What found it, such as "oscillation".
        command: One for a closer look, quoted for a shell.
        arguments: The same, word by word.
    """

    severity: str
    part: str
    text: str
    command: str
    arguments: list[str]


@dataclass(repr=False)
class Inspection(CommandResult):
    """The contents of a file and the findings in it. Its repr is what the command prints."""

    _record: bytes
    _text: str

    @property
    def kind(self) -> str:
        """Such as "bag" or "table"."""
        return str(self.record["kind"])

    @property
    def contents(self) -> dict[str, list[Record]]:
        """Lists such as "topics" or "columns", each fit to make a DataFrame."""
        return dict(self.record["contents"])

    @property
    def findings(self) -> list[Remark]:
        """The worst first."""
        return [Remark(**finding) for finding in self.record["findings"]]

    def to_dataframe(self) -> "DataFrame":
        """A row for each finding."""
        return data_frame(self.findings, columns=Remark._fields)


def inspect(
    file: Path,
    parameters: Parameters = None,
    *,
    map: Path | None = None,
    route: Path | None = None,
    urdf: Path | None = None,
    rate: float | None = None,
    topics: Mapping[str, str] | None = None,
    report: Path | None = None,
    threads: int = 0,
) -> Inspection:
    """Says what a file holds and runs whatever applies, as `trajudge inspect` does.

    Args:
        map: For cycles and routes a Lanelet2 map, for queries a ROS map.
        urdf: The limits of a table's joints.
        rate: Frames per second, for joints without time.
        topics: A bag's topics by role, where the choice is ambiguous.
        report: Where to write a page with all of it.
        threads: At most so many; 0 is one per core.
    """
    fields = _core.inspect(
        file=file,
        parameters=split_parameters(parameters),
        map=map,
        route=route,
        urdf=urdf,
        rate=rate,
        topics=topics,
        report=report,
        threads=threads,
    )
    return Inspection(*fields)
