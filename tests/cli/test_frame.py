"""What every command shares, tried on `rank`."""

import os
import pty
import re
import select
import subprocess
import time
from pathlib import Path

import pytest
from logs import BACKUP, candidate, contest, write_log
from samples import COMMANDS, write_samples


@pytest.fixture
def log(tmp_path):
    return write_log(tmp_path / "log.jsonl", [contest("safe"), contest("danger")])


@pytest.fixture(scope="module")
def long_log(tmp_path_factory):
    """Its records overflow a pipe."""
    cycles = [contest("safe")] * 999 + [contest("danger")]
    return write_log(tmp_path_factory.mktemp("long") / "log.jsonl", cycles)


def test_version(trajudge):
    assert re.fullmatch(r"trajudge \d+\.\d+\.\d+\n", trajudge("--version").stdout)


def test_every_command_has_help_with_an_example(trajudge):
    names = re.findall(r"^  (\w+)  ", trajudge("--help").stdout, re.MULTILINE)
    assert {"rank", "demo"} <= set(names)
    for name in names:
        text = trajudge(name, "--help").stdout
        assert f"Examples:\n  trajudge {name}" in text
        assert all(flag in text for flag in ("--json", "--timing", "--threads", "--fail-above"))
        assert trajudge("help", name).stdout == text


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", "no command"),
        ("rnak", "the nearest is rank"),
        ("rank", "LOG is required"),
        ("rank log.jsonl --map", "--map"),
        ("rank log.jsonl --jsno", "the nearest is --json"),
        ("rank --parms absent.yaml log.jsonl", "the nearest is --params"),
        ("demo other.jsonl", "'other.jsonl' is one argument too many"),
        ("rank log.jsonl --threads many", "--threads: 'many' is not a whole number"),
        ("rank log.jsonl --threads -1", "--threads"),
        ("rank log.jsonl --cycle -1", "from 0"),
        ("rank log.jsonl --topic candidates", "joined by '='"),
        ("rank log.jsonl --set evaluation.enable", "evaluation.enable"),
        ("rank log.jsonl --fail-above unsafe", "joined by '='"),
        ("rank absent.jsonl --fail-above riskier=0", "no figure"),
        ("rank log.jsonl --fail-above unsafe=nan", "not a number"),
        ("rank absent.jsonl --fail-above unsfe=0", "'unsfe'; choose one of: cycles, candidates"),
    ],
)
def test_a_wrong_command_line_is_refused(trajudge, log, line, expected):
    process = trajudge(*line.split(), status=2)
    assert process.stdout == ""
    assert expected in process.stderr


def test_limits(trajudge, log):
    within = trajudge("rank", log, "--fail-above", "changes=1", "--fail-above", "unsafe=0")
    above = trajudge("rank", log, "--fail-above=changes=0", "--fail-above=unsafe=0", status=1)
    assert above.stdout == within.stdout
    assert above.stderr == "limit exceeded: changes is 1, above the limit of 0\n"


def test_output_repeats_unless_timing_is_asked_for(trajudge, log):
    records = trajudge.records("rank", log, "--threads", 1)
    timed = trajudge.records("rank", log, "--threads", 2, "--timing")
    assert all(record.pop("compute_us") > 0 for record in timed)
    assert timed == records


def test_later_parameters_win(trajudge, log, tmp_path):
    for name, scale in [("a.yaml", 1), ("b.yaml", 0)]:
        (tmp_path / name).write_text(
            f"/**:\n  ros__parameters:\n    safety:\n      scale: {scale}\n"
        )

    def winner(*flags):
        return trajudge.records("rank", *flags, log)[1]["best"]

    assert winner("--params", "a.yaml", "--params", "b.yaml") == "learned"
    assert winner("--set", "safety.scale=20", "--params", "b.yaml") == "backup"


@pytest.mark.parametrize("name", ["log.jsonl", "./log.jsonl", "soft", "hard", "params.yaml"])
def test_an_output_never_replaces_an_input(trajudge, log, tmp_path, name):
    (tmp_path / "soft").symlink_to(log)
    (tmp_path / "hard").hardlink_to(log)
    (tmp_path / "params.yaml").write_text("safety:\n  scale: 3\n")
    before = (tmp_path / name).read_bytes()
    assert "overwrite" in trajudge.refusal("rank", log, "--params", "params.yaml", "--output", name)
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("bag", ["bag", "bag/metadata.yaml"])
def test_an_output_never_replaces_a_file_of_a_bag(trajudge, tmp_path, bag):
    (tmp_path / "bag").mkdir()
    for name in ("metadata.yaml", "bag_0.mcap"):
        (tmp_path / "bag" / name).touch()
    assert "overwrite" in trajudge.refusal("rank", bag, "--output", "bag/bag_0.mcap")


def test_a_refusal_midway_leaves_the_old_output(trajudge, log, tmp_path):
    first, second = log.read_text().splitlines(keepends=True)
    log.write_text(first + "{broken\n" + second)
    (tmp_path / "out.mcap").write_text("old")
    assert "log.jsonl:2" in trajudge.refusal("rank", log, "--output", "out.mcap")
    assert (tmp_path / "out.mcap").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_full_disk_is_a_refusal(trajudge, log):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in trajudge("rank", log, stdout=full, status=2).stderr


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_a_closed_pipe_ends_the_command_quietly(trajudge, long_log, closed_pipe):
    assert trajudge("rank", long_log, "--json", stdout=closed_pipe).stderr == ""


def test_a_closed_pipe_loses_no_limit_and_no_file(trajudge, long_log, closed_pipe, tmp_path):
    trajudge("rank", long_log, "--json", "--fail-above", "changes=0", stdout=closed_pipe, status=1)
    trajudge("rank", long_log, "--json", "--output", "piped.mcap", stdout=closed_pipe)
    trajudge("rank", long_log, "--output", "plain.mcap")
    assert (tmp_path / "piped.mcap").read_bytes() == (tmp_path / "plain.mcap").read_bytes()


def run_slowly(trajudge, log, stderr):
    """Makes the work long by leaving its output unread for a while."""
    command = trajudge.command("rank", log, "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr) as process:
        select.select([process.stdout], [], [])
        time.sleep(0.5)
        records, errors = process.communicate()
    assert (process.returncode, records.count(b"\n")) == (0, 1000)
    return errors


@pytest.fixture
def terminal():
    """A terminal's descriptor, and a function that gives what it has been sent."""
    screen, device = pty.openpty()

    def shown():
        os.write(device, b"END")
        text = ""
        while not text.endswith("END"):
            text += os.read(screen, 4096).decode()
        return text.removesuffix("END")

    yield device, shown
    os.close(device)
    os.close(screen)


def test_long_work_shows_a_bar_on_a_terminal_and_wipes_it(trajudge, long_log, terminal):
    device, shown = terminal
    run_slowly(trajudge, long_log, device)
    assert re.fullmatch(r"(\r\[[#-]+\] +\d+%[^\r]*)+\r +\r", shown())


def test_there_is_no_bar_without_a_terminal(trajudge, long_log):
    assert run_slowly(trajudge, long_log, subprocess.PIPE) == b""


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_tells_its_computing_time(trajudge, command):
    write_samples(trajudge)
    words = COMMANDS[command].split()
    timed = trajudge.records(*words, "--timing")
    assert all(record["compute_us"] > 0 for record in timed)
    assert not any("compute_us" in record for record in trajudge.records(*words))
    assert trajudge(*words, "--timing").stdout.count("\n") > trajudge(*words).stdout.count("\n")


def test_hyphens_and_underscores_in_flags_are_the_same(trajudge):
    write_samples(trajudge)
    ape = ("ape", "truth.csv", "estimate.csv")
    assert trajudge.records(*ape, "--align-yaw") == trajudge.records(*ape, "--align_yaw")
    trajudge(*ape, "--fail_above=rmse=0", status=1)


def test_validators_on_one_map_keep_their_own_limits(trajudge, tmp_path):
    """They share the road's traced edge only where their limits agree."""
    write_samples(trajudge)
    road = tmp_path / "road.osm"
    road.write_text(road.read_text().replace("v='2'", "v='0.5'"))
    backup = candidate("backup", BACKUP, risk=None, y=[-0.8] * 10)
    write_log(tmp_path / "wide.jsonl", [[candidate("wide", risk=None), backup]])
    (tmp_path / "loose.yaml").write_text("validator:\n  off_road:\n    danger_depth: 1.0\n")
    words = ("rank", "wide.jsonl", "--map", "road.osm")
    assert trajudge.records(*words, "--compare", "loose.yaml")[0]["summary"]["riskier"] == 1
    many = trajudge.records(*words, "wide.jsonl", "wide.jsonl", "--compare", "loose.yaml")
    assert [row["summary"]["riskier"] for row in many] == [1, 1, 1]


def test_a_map_of_another_place_is_named(trajudge, tmp_path):
    write_samples(trajudge)
    words = ("rank", "cycles.jsonl", "--map", "road.osm", "--validate")
    assert "every lane" not in trajudge(*words).stderr
    road = tmp_path / "road.osm"
    road.write_text(road.read_text().replace("v='-9'", "v='50'"))
    assert "over 20 m from every lane" in trajudge(*words).stderr
