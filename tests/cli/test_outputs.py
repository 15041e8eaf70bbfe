"""No failure leaves half an output or a temporary file, or harms an input or an earlier output."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from samples import COMMANDS, write_samples

EVO_FILES = "--save_table table.csv --logfile log.txt"
OUTPUTS = {
    "rank": "-o scores.mcap",
    "tune": "-o tuned.yaml",
    "simulate": "--log run.jsonl --save-params run.yaml",
    "demo": "--log run.jsonl",
    "drive": "--log run.jsonl",
    "ape": f"{EVO_FILES} --save_results saved.zip --save_plot figure.svg",
    "rpe": "--save_results saved.zip --save_plot figure.pdf",
    "nees": EVO_FILES,
    "traj": "--save_as_tum --save_as_kitti --save_as_bag --save_as_bag2 --output_dir new/folder",
    "smooth": "-o smooth.csv",
}


def content(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def with_all_outputs(trajudge, command):
    """Each output that the line names holds an earlier result."""
    write_samples(trajudge)
    outputs = f"{OUTPUTS.get(command, '')} --report page.html".split()
    for word in outputs:
        if "." in word and not (trajudge.folder / word).exists():
            (trajudge.folder / word).write_text("earlier")
    return COMMANDS[command].split() + outputs


def files_of_at_most(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_changes_no_file(trajudge, tmp_path, command):
    words = with_all_outputs(trajudge, command)
    before = content(tmp_path)
    # The first output fails; or the small ones succeed, and the page fails.
    for size in (100, 100_000):
        message = trajudge(*words, status=2, preexec_fn=files_of_at_most(size)).stderr
        assert "cannot be written: File too large" in message
        assert content(tmp_path) == before
    with Path("/dev/full").open("w") as full:
        assert "No space left" in trajudge(*words, stdout=full, status=2).stderr
    assert content(tmp_path) == before


@pytest.mark.parametrize("command", COMMANDS)
def test_a_closed_pipe_loses_no_file(trajudge, tmp_path, command):
    words = with_all_outputs(trajudge, command)
    reader, writer = os.pipe()
    os.close(reader)
    trajudge(*words, stdout=writer)
    os.close(writer)
    assert b"earlier" not in content(tmp_path).values()
    assert not list(tmp_path.rglob(".*"))
    assert command != "traj" or len(list(tmp_path.glob("new/folder/*"))) == 4


def full_pipe():
    reader, writer = os.pipe2(os.O_NONBLOCK)
    while os.write(writer, bytes(1 << 20)) == 1 << 20:
        pass
    os.set_blocking(writer, True)
    return reader, writer


def wait_until_it_waits(process):
    """For a write to a full pipe."""
    deadline = time.monotonic() + 60
    while "pipe_write" not in Path(f"/proc/{process.pid}/wchan").read_text():
        assert process.poll() is None
        if time.monotonic() > deadline:
            process.kill()
            pytest.skip("this kernel does not say what a process waits for")
        time.sleep(0.01)


def interrupt(trajudge, words, number):
    reader, writer = full_pipe()
    with subprocess.Popen(
        trajudge.command(*words),
        cwd=trajudge.folder,
        stdout=writer,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        wait_until_it_waits(process)
        process.send_signal(number)
    os.close(reader)
    os.close(writer)
    assert process.returncode == -number


@pytest.mark.parametrize("command", OUTPUTS)
def test_an_interrupt_changes_no_file(trajudge, tmp_path, command):
    words = with_all_outputs(trajudge, command)
    before = content(tmp_path)
    interrupt(trajudge, words, signal.SIGINT)
    assert content(tmp_path) == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_removes_temporary_files_that_have_names(trajudge, tmp_path, number):
    """Of so many outputs, the later ones have."""
    write_samples(trajudge)
    before = content(tmp_path)
    interrupt(trajudge, ["traj", *["truth.csv"] * 80, "--save_as_tum"], number)
    assert content(tmp_path) == before


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ape truth.csv estimate.csv --save_table a.html --report ./a.html", "its own name"),
        ("traj truth.csv --save_as_tum --save_table truth.tum", "give each its own"),
        ("ape --save_results truth.csv estimate.csv filter.txt", "a name that ends in .zip"),
        ("tune -o steps.jsonl cycles.jsonl", "a name that ends in .yaml"),
        ("rank -o steps.jsonl cycles.jsonl", "a name that ends in .mcap"),
        ("rank absent.jsonl --report absent/page.html", "page.html: cannot be written"),
        ("ape truth.csv estimate.csv --save_table a.csv --fail-above rms=1", "no figure 'rms'"),
    ],
)
def test_a_slip_on_the_command_line_changes_no_file(trajudge, tmp_path, line, expected):
    write_samples(trajudge)
    before = content(tmp_path)
    assert expected in trajudge.refusal(*line.split())
    assert content(tmp_path) == before


@pytest.mark.parametrize("command", ["rank", "tune", "simulate", "drive"])
def test_an_output_of_any_name_can_be_written_again(trajudge, tmp_path, command):
    write_samples(trajudge)
    outputs = [word.replace(".", "_") for word in OUTPUTS[command].split()]
    trajudge(*COMMANDS[command].split(), *outputs)
    first = content(tmp_path)
    trajudge(*COMMANDS[command].split(), *outputs)
    assert content(tmp_path) == first


def test_standard_output_as_an_output_keeps_what_its_file_held(trajudge, tmp_path):
    write_samples(trajudge)
    log = tmp_path / "all.txt"
    log.write_text("earlier\n")
    with log.open("a") as file:
        trajudge(*COMMANDS["ape"].split(), "--save_table", "/dev/stdout", stdout=file)
    assert log.read_text().startswith("earlier\nestimate,pairs")
    assert "RMS by axis" in log.read_text()
