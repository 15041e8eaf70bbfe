"""What a worker of the fleet runs for one log, and how its result is kept for a later run."""

import contextlib
import hashlib
import json
import os
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import Error, collected
from .evaluation import ape

Options = dict[str, Any]


class Result(NamedTuple):
    """The small part of a task's result, which travels back."""

    values: Any = None
    warnings: tuple[str, ...] = ()
    error: str | None = None


def attempt(work: Callable[[], Any]) -> Result:
    messages: list[str] = []
    token = collected.set(messages)
    try:
        values = work()
        return Result(values, tuple(messages))
    except Error as error:
        return Result(None, tuple(messages), str(error))
    finally:
        collected.reset(token)


def figures(job: str, log: str, options: Options) -> Result:
    def work() -> dict[str, float]:
        if job == "ape":
            matching = dict(options)
            reference, topic = matching.pop("reference"), matching.pop("topic")
            return ape(reference, (log, topic) if topic else log, **matching).stats
        ((_, values, error),) = _core.survey(job, [log], options)
        if error is not None:
            raise Error(error)
        return values

    return attempt(work)


def examples(
    log: str, options: Options, kept: Path | None
) -> tuple[Result, tuple[NDArray[Any], ...]]:
    """The arrays stay on the worker. They are saved as `kept`, or read from it if it is there."""
    if kept and kept.exists():
        with np.load(kept) as saved:
            summary, *columns = (saved[f"arr_{index}"] for index in range(len(saved)))
        return Result(*json.loads(str(summary))), tuple(columns)
    result = attempt(lambda: _core.read_examples(log, options))
    if result.error is not None:
        return result, ()
    summary, columns = result.values
    result = result._replace(values=summary)
    if kept:
        with whole_file(kept) as file:
            np.savez(file, json.dumps(result), *columns)
    return result, tuple(columns)


def answer(read: tuple[Result, Any], queries: "list[_core.Query]") -> list[list[float]]:
    if read[0].error is not None:
        raise Error(f"a log could not be read again after its worker was lost: {read[0].error}")
    return _core.answer(read[1], queries)


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all, even if its writer is killed."""
    partial = path.with_suffix(f".{uuid.uuid4().hex}.partial")
    with partial.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def fingerprint(*inputs: object) -> str:
    """Changes with trajudge's version, with `inputs` and with the files that they name."""
    return hashlib.sha256(repr((_core.version, _described(inputs))).encode()).hexdigest()[:32]


def _described(value: object) -> object:
    if isinstance(value, dict):
        return [(key, _described(value[key])) for key in sorted(value)]
    if isinstance(value, list | tuple):
        return [_described(item) for item in value]
    if not isinstance(value, Path):
        return value
    # A bag's metadata.yaml stands for the files beside it.
    folder = value.parent if value.name == "metadata.yaml" else value
    try:
        files = sorted(folder.iterdir()) if folder.is_dir() else [value]
        return [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    except OSError:  # It may exist on the workers alone.
        return value
