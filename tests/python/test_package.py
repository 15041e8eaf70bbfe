"""What holds for the whole package: arrays, errors, warnings, threads and signals."""

import ast
import contextlib
import functools
import os
import signal
import subprocess
import sys
import threading
import tracemalloc
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scenes import QUALITY, ranker_on_lane, straight_plans

import trajudge as tj
from trajudge import _core

COLUMNS = ("x", "y", "yaw", "v")


class Tensor:
    """Behaves as a PyTorch tensor does."""

    def __init__(self, values, requires_grad=True):
        self.values, self.requires_grad = values, requires_grad

    def detach(self):
        return Tensor(self.values, requires_grad=False)

    def __array__(self, dtype=None):
        assert not self.requires_grad
        return self.values


class DlpackOnly:
    def __init__(self, values):
        self.values = values

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()


def read_only(values):
    values.flags.writeable = False
    return values


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        read_only,
        Tensor,
        DlpackOnly,
        np.ma.masked_invalid,
        lambda values: values.astype(np.float32),
        lambda values: values.astype(">f8"),
        lambda values: np.repeat(values, 2, axis=1)[:, ::2],
    ],
)
def test_any_kind_of_array_gives_the_same_scores(convert):
    plans = straight_plans(offsets=[0.5, 0, 1])
    plans["x"] = plans["x"].astype(np.float32).astype(float)
    expected = ranker_on_lane().rank(**plans).scores
    result = ranker_on_lane().rank(**plans | {key: convert(plans[key]) for key in COLUMNS})
    assert result.scores.tolist() == expected.tolist()


def test_durations_are_seconds_and_masked_values_are_missing():
    plans = straight_plans()
    expected = ranker_on_lane().rank(**plans).scores
    plans["t"] = np.arange(80) * np.timedelta64(100, "ms")
    assert ranker_on_lane().rank(**plans).scores == pytest.approx(expected)
    plans["x"] = np.ma.masked_greater(plans["x"], 100)
    assert ranker_on_lane().rank(**plans).invalid == {2: "not_finite"}


def test_dates_with_a_time_zone_are_seconds():
    dates = pd.date_range("2024-01-01 01:00", periods=3, freq="s", tz="Etc/GMT-1")
    for t in (dates, pd.Series(dates)):
        assert tj.smooth(t, [0, 1, 2], order=1, cutoff=0.1).t[0] == 1704067200


def test_rows_of_different_lengths_may_share_their_times():
    plans, lengths = straight_plans(), (80, 60, 70)
    ragged = {key: [row[:n] for row, n in zip(plans[key], lengths, strict=True)] for key in COLUMNS}
    shared = ranker_on_lane().rank(**plans | ragged)
    own = ranker_on_lane().rank(**plans | ragged | {"t": [plans["t"][:n] for n in lengths]})
    assert shared.scores.tolist() == own.scores.tolist()
    ragged["v"][0], ragged["v"][1] = ragged["v"][1], ragged["v"][0]
    with pytest.raises(ValueError, match=r"v\[0\] must have the shape \(80,\), not \(60,\)"):
        ranker_on_lane().rank(**plans | ragged)


def test_an_object_may_have_a_number_as_its_id():
    parked = tj.Object(7, (30, 0, 0), length=np.float32(4), width=2)
    findings = tj.Validator().validate(**straight_plans(), objects=[parked]).findings
    assert {one.object for one in findings if one.check == "collision"} == {7}


def test_contiguous_arrays_are_not_copied():
    ranker, plans = ranker_on_lane(), straight_plans(np.linspace(5, 15, 2000))
    tracemalloc.start()
    ranker.rank(**plans)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < plans["x"].nbytes / 10


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": np.zeros(80)}, r"x must have the shape \(N, P\), not \(80,\)"),
        ({"yaw": np.zeros((80, 3))}, r"yaw must have the shape \(3, 80\), not \(80, 3\)"),
        ({"t": np.zeros(79)}, r"t must have the shape \(3, 80\) or \(80,\), not \(79,\)"),
        ({"v": "fast"}, r"v must be real numbers of the shape \(3, 80\)"),
        ({"v": np.zeros((3, 80), complex)}, "v must be real numbers"),
        ({"ego": (0, 0)}, r"ego must have the shape \(4,\) or \(3,\)"),
        ({"risk": ["safe"]}, r"risk must have the shape \(3,\), not \(1,\)"),
        ({"ids": 5}, r"ids must have the shape \(3,\), not \(\)"),
        ({"stamp": "now"}, "stamp must be real numbers"),
        ({"objects": [{"id": 7, "path": (0, 0, 0), "radius": "big"}]}, "radius of object 7"),
        ({"risk": "harmless"}, "risk: 'harmless' is no level"),
        ({"risk": [0, 1, 5]}, "risk: 5 is no level"),
        ({"risk": True}, "risk: True is no level"),
        ({"generator": [1, 2, 3]}, "generator: 1 is no name"),
        ({"objects": [{"id": "a", "path": (0, 0, 0)}]}, "'a' needs a length and a width"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_argument(change, message):
    with pytest.raises(ValueError, match=message):
        ranker_on_lane().rank(**straight_plans() | change)


def test_a_refusal_of_the_library_is_an_error_with_its_text(tmp_path):
    with pytest.raises(tj.Error, match=r"safety\.scale"):
        tj.Ranker({"safety.scale": "high"})
    with pytest.raises(tj.Error, match=r"missing-.\.mcap"):
        tj.rank(tmp_path / os.fsdecode(b"missing-\xff.mcap"))
    with pytest.raises(TypeError, match="map: cannot use 5"):
        tj.rank("log.mcap", map=5)


def test_warnings_are_python_warnings_at_the_line_of_the_call():
    with pytest.warns(tj.InputWarning, match=r"safety\.scale") as caught:
        tj.Ranker({"safety.scal": 1})
    assert caught[0].filename == __file__
    with pytest.warns(tj.InputWarning, match="set_centerline"):
        assert tj.Ranker(QUALITY).rank(**straight_plans()).metrics == {}
    with pytest.warns(tj.InputWarning, match="'Mine' matches no known prefix"):
        tj.Ranker().rank(**straight_plans() | {"generator": "Mine"})


def test_threads_may_share_a_ranker():
    ranker = ranker_on_lane()
    scenes = [straight_plans(np.linspace(5, 15, count)) for count in range(100, 900, 20)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda plans: ranker.rank(**plans).scores.tolist(), scenes))
    assert together == [ranker.rank(**plans).scores.tolist() for plans in scenes]


def test_a_long_call_frees_the_gil_and_ctrl_c_ends_it(tmp_path):
    """The log is a pipe without end, which a Python thread feeds."""
    tj.demo(log=tmp_path / "drive.jsonl")
    lines = (tmp_path / "drive.jsonl").read_bytes()
    os.mkfifo(tmp_path / "pipe")

    def feed():
        with contextlib.suppress(BrokenPipeError), (tmp_path / "pipe").open("wb") as pipe:
            pipe.write(lines)
            signal.raise_signal(signal.SIGINT)
            while True:
                pipe.write(lines)

    # A test run in the background inherits a SIGINT that is ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=feed, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        tj.rank(tmp_path / "pipe", records=False, output=tmp_path / "scored.mcap")
    signal.signal(signal.SIGINT, handler)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["drive.jsonl", "pipe"]


@pytest.mark.parametrize("read", [tj.read_poses, tj.read_table, lambda path: tj.ape(path, path)])
def test_ctrl_c_ends_the_wait_for_a_pipe(tmp_path, read):
    os.mkfifo(tmp_path / "pipe")
    ended = threading.Event()

    def stall():
        with (tmp_path / "pipe").open("wb", buffering=0) as pipe:
            pipe.write(b"".join(b"%d 0 0 0 0 0 0 1\n" % stamp for stamp in range(50_000)))
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            while not ended.wait(0.05):
                signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    other = signal.signal(signal.SIGUSR1, lambda *_: None)
    writer = threading.Thread(target=stall, daemon=True)
    writer.start()
    with pytest.raises(KeyboardInterrupt):
        read(tmp_path / "pipe")
    ended.set()
    writer.join()
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGUSR1, other)


def test_importing_loads_no_optional_library():
    code = (
        "import sys; from trajudge import *; "
        "print({'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_type_checkers_see_the_names_that_the_package_has():
    nodes = ast.walk(ast.parse(Path(tj.__file__).read_text()))
    declared = {node.asname for node in nodes if isinstance(node, ast.alias) and node.asname}
    assert declared == set(dir(tj)) - {"__version__"}


def test_each_module_can_be_the_first_to_load():
    code = (
        "import importlib, sys, trajudge\n"
        "for name in trajudge._MODULES:\n"
        "    for loaded in trajudge._MODULES: sys.modules.pop(f'trajudge.{loaded}', None)\n"
        "    importlib.import_module(f'trajudge.{name}')"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def public_members(owner):
    return {name: value for name, value in vars(owner).items() if not name.startswith("_")}


def test_the_stub_names_what_the_extension_has():
    stub = ast.parse(Path(tj.__file__).with_name("_core.pyi").read_text())
    declared = {node.name: node for node in stub.body if hasattr(node, "name")}
    assert {*declared, "version"} == set(public_members(_core))
    for name, node in declared.items():
        if isinstance(node, ast.ClassDef):
            methods = {method.name for method in node.body} - {"__init__", "__call__"}
            assert methods == set(public_members(getattr(_core, name)))


def test_all_that_is_public_has_a_docstring():
    for name in set(tj.__all__) - {"__version__"}:
        thing = getattr(tj, name)
        kinds = (types.FunctionType, property, functools.cached_property)
        methods = [one for one in public_members(thing).values() if isinstance(one, kinds)]
        assert all(one.__doc__ for one in [thing, *methods]), name


def test_the_version_is_that_of_the_command(trajudge):
    assert tj.__version__ in trajudge("--version").stdout
