"""Runs trajudge's jobs over many logs on a Dask cluster: `pip install 'trajudge[fleet]'`."""

import json
import operator
import pathlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from distributed import Client, KilledWorker, as_completed
from tqdm.auto import tqdm

from . import _core, _tasks
from ._arguments import FilesAndOverrides, Parameters, Path, split_parameters
from ._results import data_frame
from ._tasks import Options, Result
from .errors import warn
from .tuning import Tuning, as_paths

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["Cluster", "Row", "Survey"]

Logs = Path | Iterable[Path]


class Row(NamedTuple):
    """One log's figures, by the keys of --fail-above, or else its error."""

    log: str
    figures: dict[str, float]
    error: str | None


@dataclass(repr=False)
class Survey:
    """A row for each log, in the order in which they were given. Its repr is the table."""

    rows: list[Row]

    @property
    def errors(self) -> dict[str, str]:
        """Why logs failed, by their names."""
        return {row.log: row.error for row in self.rows if row.error is not None}

    def to_dataframe(self) -> "DataFrame":
        """A row for each log."""
        rows = [{**row.figures, "error": row.error} for row in self.rows]
        return data_frame(rows, index=[row.log for row in self.rows])

    def __repr__(self) -> str:
        return _core.survey_text(list(self.rows)).rstrip()


class Cluster:
    """Runs one task for each log. A bad log gives a warning and does not stop the rest.

    The jobs take the arguments of the functions of the same names. Workers must see each file
    under the same path as the caller.

    Args:
        scheduler: Its address, or a `distributed.Client`. By default a local cluster is started.
        workers: The processes of the local cluster; by default one per core.
        results: A folder in which each log's result is kept as it finishes. A later run passes
            over the logs that are done, unless they or the arguments have changed.
        progress: Whether to show a bar; by default only on a terminal or in a notebook.
    """

    def __init__(
        self,
        scheduler: Any = None,
        *,
        workers: int | None = None,
        results: Path | None = None,
        progress: bool | None = None,
    ) -> None:
        self._results = _absolute(results)
        if self._results:
            self._results.mkdir(parents=True, exist_ok=True)
        self._progress = progress
        self._borrowed = isinstance(scheduler, Client)
        if scheduler is None:
            # Dask's web pages would listen on every interface.
            self.client = Client(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
                set_as_default=False,
            )
        else:
            self.client = scheduler if self._borrowed else Client(scheduler, set_as_default=False)

    def close(self) -> None:
        """Stops a local cluster. A client that was passed in stays open."""
        if not self._borrowed:
            self.client.close()

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def rank(self, logs: Logs, parameters: Parameters = None, **reading: Any) -> Survey:
        """`reading` may hold `map`, `route`, `topics` and `validate`."""
        return self._survey("rank", logs, _ranking(parameters, **reading))

    def compare(
        self, logs: Logs, other: Parameters, parameters: Parameters = None, **reading: Any
    ) -> Survey:
        """What laying `other` over the parameters does to each log. `reading` is as for `rank`."""
        options = _ranking(parameters, **reading) | {"other": _parameters(other)}
        return self._survey("compare", logs, options)

    def oscillation(
        self,
        logs: Logs,
        parameters: Parameters = None,
        *,
        topics: Mapping[str, str] | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> Survey:
        """How much each log oscillates."""
        options = _ranking(parameters, topics=topics) | {"columns": dict(columns or {})}
        return self._survey("oscillation", logs, options)

    def ape(
        self, reference: Path, estimates: Logs, *, topic: str | None = None, **options: Any
    ) -> Survey:
        """`reference` is a file; `topic` is that of the estimates, if they are bags."""
        return self._survey(
            "ape", estimates, options | {"reference": _absolute(reference), "topic": topic}
        )

    def tune(
        self,
        logs: Logs,
        parameters: Parameters = None,
        *,
        output: Path | None = None,
        horizon: float = 5.0,
        **reading: Any,
    ) -> Tuning:
        """Gives exactly the result of `trajudge.tune`. Each log's metrics stay on its worker."""
        names = _names(logs)
        options = _ranking(parameters, **reading) | {"horizon": horizon}
        whole = options | {"logs": names, "output": output}
        _core.check_tuning(whole)
        held = [
            self._submit(_tasks.examples, name, options, self._kept("tune", name, options, ".npz"))
            for name in names
        ]
        summaries = {i: self._submit(operator.getitem, held[i], 0) for i in range(len(names))}
        results = _told(dict(self._finished("tune", summaries, names)))
        described = [
            (name, 0, 0.0, False, result.error) if result.error else tuple(result.values)
            for name, result in zip(names, results, strict=True)
        ]
        with self._bar("fit", unit="round") as bar:

            def ask(queries: "list[_core.Query]") -> list[list[float]]:
                bar.update()
                return self._ask(held, queries)

            return Tuning(*_core.fit(whole, described, ask))

    def _ask(self, held: list[Any], queries: "list[_core.Query]") -> list[list[float]]:
        by_log: dict[int, list[_core.Query]] = {}
        for query in queries:
            by_log.setdefault(query[0], []).append(query)
        tasks = self.client.map(
            _tasks.answer, [held[log] for log in by_log], list(by_log.values()), pure=False
        )
        answers = dict(zip(by_log, map(iter, self.client.gather(tasks)), strict=True))
        return [next(answers[query[0]]) for query in queries]

    def _survey(self, job: str, logs: Logs, options: Options) -> Survey:
        names = _names(logs)
        if job != "ape":
            _core.survey(job, [], options)  # Refuses bad parameters once, and at once.
        files = [self._kept(job, name, options, ".json") for name in names]
        results = {
            index: Result(*json.loads(file.read_bytes()))
            for index, file in enumerate(files)
            if file and file.exists()
        }
        tasks = {
            index: self._submit(_tasks.figures, job, name, options)
            for index, name in enumerate(names)
            if index not in results
        }
        for index, result in self._finished(job, tasks, names):
            results[index] = result
            if (kept := files[index]) and result.error is None:
                with _tasks.whole_file(kept) as file:
                    file.write(json.dumps(result).encode())
        pairs = zip(names, _told(results), strict=True)
        return Survey([Row(name, result.values or {}, result.error) for name, result in pairs])

    def _submit(self, function: Any, *arguments: Any) -> Any:
        # Dask would take two calls with the same path for one, though the file may have changed.
        return self.client.submit(function, *arguments, pure=False)

    def _finished(
        self, job: str, tasks: dict[int, Any], names: list[str]
    ) -> Iterator[tuple[int, Result]]:
        index_of = {task.key: index for index, task in tasks.items()}
        with self._bar(job, unit="log", total=len(names), initial=len(names) - len(tasks)) as bar:
            for task in as_completed(tasks.values(), loop=self.client.loop):
                index = index_of[task.key]
                try:
                    result = task.result()
                except KilledWorker:
                    result = Result(error=f"{names[index]}: every worker that read it died")
                yield index, result
                bar.update()

    def _kept(self, job: str, name: str, options: Options, suffix: str) -> pathlib.Path | None:
        if self._results is None:
            return None
        key = _tasks.fingerprint(name, pathlib.Path(name), options)
        return self._results / f"{job}-{key}{suffix}"

    def _bar(self, label: str, **options: Any) -> Any:
        hidden = None if self._progress is None else not self._progress
        return tqdm(desc=label, disable=hidden, **options)


def _told(results: dict[int, Result]) -> list[Result]:
    """Puts them in order, and passes on each warning and error once."""
    ordered = [results[index] for index in sorted(results)]
    messages = (text for result in ordered for text in (*result.warnings, result.error) if text)
    for message in dict.fromkeys(messages):
        warn(message)
    return ordered


def _absolute(path: Path | None) -> pathlib.Path | None:
    """Workers have working folders of their own."""
    return None if path is None else pathlib.Path(path).absolute()


def _names(logs: Logs) -> list[str]:
    return [str(_absolute(log)) for log in as_paths(logs)]


def _parameters(parameters: Parameters) -> FilesAndOverrides:
    files, overrides = split_parameters(parameters)
    return [pathlib.Path(file).absolute() for file in files], overrides


def _ranking(
    parameters: Parameters,
    *,
    map: Path | None = None,
    route: Path | None = None,
    topics: Mapping[str, str] | None = None,
    validate: bool = False,
) -> Options:
    return {
        "parameters": _parameters(parameters),
        "map": _absolute(map),
        "route": _absolute(route),
        "topics": dict(topics or {}),
        "validate": validate,
        "threads": 1,
    }
