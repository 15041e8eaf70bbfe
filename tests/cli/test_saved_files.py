"""Files as people save them give the clean file's result, in every command."""

import re
import shutil

import numpy as np
import pytest
from poses import as_kitti, disturbed, save, wander
from samples import COMMANDS, write_samples


def header_in_capitals(text):
    header, rows = text.split("\n", 1)
    return f"{header.upper()}\n{rows}"


ANY_TEXT = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
}
TABLES = {
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "capitals": header_in_capitals,
    "title": lambda text: "Run 7 in the yard\n" + text,
    "typographic minus": lambda text: re.sub(r"(?<=,)-", "\N{MINUS SIGN}", text),
}
TEXT_FILE = re.compile(r"\.(csv|txt|jsonl?|yaml|xml|osm|urdf)$")


def result_of(trajudge, words):
    """Without what only repeats the file: names of columns, and remarks on how it was read."""
    (record, *others) = trajudge.records(*words)
    if words[0] == "inspect":
        return record["summary"], [f for f in record["findings"] if f["severity"] == "problem"]
    return repr([record, *others]).lower()


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"demo", "res"}))
def test_a_file_saved_in_another_way_gives_the_same_result(trajudge, tmp_path, command):
    write_samples(trajudge)
    words = COMMANDS[command].split()
    clean = result_of(trajudge, words)
    for path in (tmp_path / word for word in words if TEXT_FILE.search(word)):
        text = path.read_text()
        for name, change in (ANY_TEXT | (TABLES if path.suffix == ".csv" else {})).items():
            path.write_bytes(change(text).encode())
            assert result_of(trajudge, words) == clean, f"{path.name} with {name}"
        path.write_text(text)


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"demo"}))
def test_a_path_may_have_spaces_and_accents(trajudge, tmp_path, command):
    write_samples(trajudge)
    folder = "essai n° 2 à Zürich"
    shutil.copytree(tmp_path, tmp_path / folder)
    words = COMMANDS[command].split()
    moved = [f"{folder}/{word}" if (tmp_path / word).is_file() else word for word in words]
    printed = trajudge(*moved, "--json", "--report", f"{folder}/é.html").stdout
    plain = trajudge(*words, "--json").stdout
    assert printed.replace(f"{folder}/", "").replace("'", "") == plain.replace("'", "")
    assert (tmp_path / folder / "é.html").stat().st_size > 0


@pytest.mark.parametrize(
    ("command", "name", "column"),
    [("ape", "estimate.csv", 1), ("oscillation", "steps.csv", 0), ("smooth", "arm.csv", 2)],
)
@pytest.mark.parametrize("form", ["({:.2f})", "1'234'{:06.2f}", "1\u202f{:06.2f}"])
def test_a_column_of_formatted_numbers_is_named(trajudge, tmp_path, command, name, column, form):
    write_samples(trajudge)
    header, *rows = (line.split(",") for line in (tmp_path / name).read_text().splitlines())
    for row in rows:
        row[column] = form.format(abs(float(row[column])) % 100)
    (tmp_path / name).write_text("".join(";".join(row) + "\n" for row in [header, *rows]))
    message = trajudge.refusal(*COMMANDS[command].split())
    assert rows[0][column].encode("unicode_escape").decode() in message
    assert "plain numbers" in message


def test_smooth_takes_matrices_in_every_layout(trajudge, tmp_path):
    rows = as_kitti(disturbed(wander(np.arange(60) / 10), 1))
    matrices = np.c_[rows, np.tile([0, 0, 0, 1], (60, 1))].reshape(60, 4, 4)
    save(tmp_path, rows=rows, stacked=matrices.reshape(-1, 4))
    np.save(tmp_path / "matrices.npy", matrices)
    for name in ("rows", "stacked", "matrices.npy"):
        trajudge("smooth", name, "--rate", 10, "--cutoff", 1, "-o", f"out_{name}")
    matrices[:, :3] = np.loadtxt(tmp_path / "out_rows").reshape(60, 3, 4)
    assert np.abs(matrices[:, :3].reshape(60, 12) - rows).max() > 0.01
    assert np.array_equal(np.loadtxt(tmp_path / "out_stacked"), matrices.reshape(-1, 4))
    assert np.array_equal(np.load(tmp_path / "out_matrices.npy"), matrices)


def test_oscillation_takes_a_tum_file(trajudge, tmp_path):
    header = "timestamp tx ty tz qx qy qz qw"
    np.savetxt(tmp_path / "poses.txt", wander(np.arange(60) / 10), header=header)
    assert trajudge.records("oscillation", "poses.txt")[0]["duration"] == pytest.approx(5.9)
