"""What `rank` and `demo` tell a person, on logs made here."""

import re

import pytest
from logs import BACKUP, candidate, contest, write_log

QUALITY = ("--set", "evaluation.enable=true")


def squeezed(text):
    return re.sub(" +", " ", text)


@pytest.fixture
def eventful(tmp_path):
    backup = candidate("backup", BACKUP)
    cycles = [
        contest("safe"),
        contest("danger"),
        contest("safe"),
        [candidate("learned", y=[None] * 10), backup],
        [candidate("learned", risk="fatal")],
        [],
    ]
    return write_log(tmp_path / "eventful.jsonl", cycles)


def test_the_summary_tells_who_won_and_why_it_changed(trajudge, eventful):
    text = squeezed(trajudge("rank", eventful).stdout)
    for expected in [
        "Ranked 9 candidates in 6 cycles over 0.5 s.",
        "learned DiffusionPlanner_batch_0 3 50.0%",
        "backup MinimumRuleBasedPlanner_Go 2 33.3%",
        "1 0.1 s learned backup safety: learned is danger",
        "2 0.2 s backup learned source: learned is no longer danger",
        "3 0.3 s learned backup learned is invalid: not_finite",
        "4 0.4 s backup learned backup is no longer offered",
        "Unsafe cycles: 1 (cycle 4)",
        "Cycles with no valid candidate: 1 (cycle 5)",
        "1 not_finite (a NaN or an infinity) in cycle 3, first learned",
        "--set evaluation.enable=true",
    ]:
        assert expected in text


def test_a_clock_that_restarts_takes_no_time_back(trajudge, eventful):
    eventful.write_text(eventful.read_text() * 2)
    assert "12 cycles over 1.0 s" in trajudge("rank", eventful).stdout


def test_metrics_that_separated_nobody_are_named(trajudge, tmp_path):
    log = write_log(tmp_path / "log", [[candidate("slow"), candidate("fast", speed=9.0)]])
    text = trajudge("rank", log, *QUALITY).stdout
    idle = re.search("separated nobody: (.*)", text)[1].split(", ")
    assert "LateralDeviation" in idle
    assert "TravelDistance" not in idle


def test_a_record_gives_the_margin_and_what_decided(trajudge, tmp_path):
    log = write_log(tmp_path / "log", [[candidate("slow"), candidate("fast", speed=9.0)]])
    [record] = trajudge.records("rank", log, *QUALITY)
    slow, fast = record["candidates"]
    assert (record["best"], record["best_index"]) == ("fast", 1)
    assert (record["runner_up"], record["runner_up_index"]) == ("slow", 0)
    assert record["margin"] == pytest.approx(fast["score"] - slow["score"])
    assert (record["decided_by"], record["deciding_metric"]) == ("quality", "TravelDistance")
    assert "quality_skipped" not in record


def test_the_summary_of_a_long_restless_log_is_one_screen(trajudge, tmp_path):
    cycles = [[candidate(f"plan{i}", risk="danger" if i % 2 else "safe")] for i in range(5000)]
    log = write_log(tmp_path / "log", cycles)
    text = squeezed(trajudge("rank", log).stdout)
    assert text.count("\n") < 35
    assert "Changes of winner: 4999, of which 0 to another generator" in text
    assert "(others) 4992" in text
    assert "Unsafe cycles: 2500 (cycles 1, 3, 5, 7, 9 and later)" in text
    assert trajudge("rank", log, "--changes").stdout.count("\n") == 4999


def test_many_changes_are_grouped_by_reason(trajudge, tmp_path):
    log = write_log(tmp_path / "log", [contest("safe"), contest("danger")] * 20)
    text = squeezed(trajudge("rank", log).stdout)
    assert "20 1 learned backup safety: learned is danger" in text
    assert "19 2 backup learned source: learned is no longer danger" in text


def test_changes_as_json(trajudge, eventful):
    records = trajudge.records("rank", eventful, "--changes")
    assert [record["cycle"] for record in records] == [1, 2, 3, 4]
    assert records[0]["change"] == {"from": "learned", "reason": "safety: learned is danger"}


def test_one_cycle_in_full(trajudge, eventful):
    record = trajudge.records("rank", eventful, *QUALITY)[1]
    assert trajudge.records("rank", eventful, *QUALITY, "--cycle", 1) == [record]
    text = squeezed(trajudge("rank", eventful, *QUALITY, "--cycle", 1).stdout)
    assert text.startswith("Cycle 1 at 100.1 s: backup beats learned by")
    for entry in record["candidates"]:
        assert f"{entry['id']} {entry['generator']} {entry['risk']} {entry['score']:.4f}" in text
        assert " ".join([entry["id"], *(f"{u:.4f}" for u in entry["metrics"].values())]) in text


@pytest.mark.parametrize(
    ("cycle", "expected"), [(3, "invalid: not_finite"), (4, "UNSAFE"), (5, "no valid candidate")]
)
def test_a_troubled_cycle_says_so(trajudge, eventful, cycle, expected):
    assert expected in trajudge("rank", eventful, "--cycle", cycle).stdout


def test_a_cycle_past_the_end_is_refused(trajudge, eventful):
    assert "from 0 to 5" in trajudge.refusal("rank", eventful, "--cycle", 6)


def test_a_limit_covers_the_whole_log_when_one_cycle_is_shown(trajudge, eventful):
    process = trajudge("rank", eventful, "--cycle", 0, "--fail-above", "unsafe=0", status=1)
    assert "unsafe is 1" in process.stderr


@pytest.mark.parametrize(
    ("changes", "log_options", "words"),
    [
        ({"generator": "Lattice"}, {}, ["'Lattice'", "source.prefixes"]),
        ({"t": [0] * 10}, {}, ["derived"]),
        ({}, {"ego": False}, ["no ego pose", "odometry"]),
        ({}, {"route": False}, ["no route", "--map"]),
    ],
)
def test_a_warning_comes_once_with_its_cause(trajudge, tmp_path, changes, log_options, words):
    log = write_log(tmp_path / "log", [[candidate("plan", **changes)]] * 3, **log_options)
    [warning] = trajudge("rank", log, *QUALITY).stderr.splitlines()
    assert warning.startswith("warning: ")
    assert all(word in warning for word in words)


def test_a_misspelt_parameter_gets_the_nearest(trajudge, eventful):
    assert "safety.scale" in trajudge("rank", eventful, "--set", "safty.scale=3").stderr


def test_a_bad_parameter_is_refused_by_name(trajudge, eventful):
    message = trajudge.refusal("rank", eventful, "--set", "safety.scale=-1")
    assert "safety.scale" in message
    assert "-1" in message


@pytest.mark.parametrize("flag", ["--params", "--map", "--route"])
def test_a_missing_file_is_refused_by_name(trajudge, eventful, flag):
    assert "absent.file" in trajudge.refusal("rank", eventful, flag, "absent.file")


def test_a_missing_or_empty_log_is_refused_by_name(trajudge, tmp_path):
    assert "absent.mcap" in trajudge.refusal("rank", "absent.mcap")
    assert "empty.jsonl" in trajudge.refusal("rank", write_log(tmp_path / "empty.jsonl", []))


@pytest.mark.parametrize("view", [(), ("--cycle", 1), ("--changes",)])
def test_names_cannot_steer_the_terminal(trajudge, tmp_path, view):
    name = "a\x1b[2J\x9b\u202e\rb"
    log = write_log(tmp_path / "log", [[candidate("x")], [candidate(name, generator=name)]])
    process = trajudge("rank", log, *view)
    assert r"a\x1b[2J" in process.stdout
    assert (process.stdout + process.stderr).replace("\n", "").isprintable()
    assert trajudge.records("rank", log)[1]["best"] == name


def test_the_demo_shows_a_swerve_and_a_fall_back_on_one_screen(trajudge):
    process = trajudge("demo")
    assert process.stderr == ""
    text = squeezed(process.stdout)
    assert "keep_lane swerve safety: keep_lane is high_caution" in text
    assert "keep_lane time_to_collision high_caution 5.00 s van" in text
    assert "keep_lane backup_go keep_lane is invalid" in text
    lines = process.stdout.splitlines()
    assert len(lines) <= 40
    assert max(len(line) for line in lines if "#" not in line) <= 100


def test_what_the_demo_suggests_runs(trajudge):
    suggestions = re.findall(r"trajudge (demo .*?) +#", trajudge("demo").stdout)
    assert suggestions
    for suggestion in suggestions:
        assert trajudge(*suggestion.split()).stdout


def test_the_demos_log_ranks_as_the_demo_did(trajudge):
    records = trajudge.records("demo", "--log", "drive.jsonl")
    assert trajudge.records("rank", "drive.jsonl", *QUALITY) == records
