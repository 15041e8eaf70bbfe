"""rank --compare, and many logs in one call."""

import json

import numpy as np
import pytest
from drivers import HIDDEN, QUALITY, choices, flags_for, random_cycles, write_cycles
from logs import BACKUP, candidate, contest, write_log
from motion_logs import wagging_drive, write_lines
from poses import disturbed, wander


def records_of(process):
    return [json.loads(line) for line in process.stdout.splitlines()]


@pytest.fixture
def bold(tmp_path):
    """Parameters under which a fast learned plan wins at high caution, in three of ten cycles."""
    risks = ["safe"] * 4 + ["high_caution"] * 3 + ["safe"] * 3
    cycles = [[candidate("learned", risk=r, speed=8), candidate("backup", BACKUP)] for r in risks]
    write_log(tmp_path / "log.jsonl", cycles)
    (tmp_path / "bold.yaml").write_text("/**:\n  ros__parameters:\n    safety:\n      scale: 1.0\n")
    return "log.jsonl", "--compare", "bold.yaml"


def test_a_comparison_counts_risk_switches_and_progress(trajudge, bold):
    (record,) = trajudge.records("rank", *bold)
    assert record["summary"] == pytest.approx(
        {"cycles": 10, "changed": 3, "riskier": 3, "safer": 0, "added_unsafe": 0}
        | {"added_switches": -2, "lost_speed": -0.9, "added_lateral": 0, "added_jerk": 0}
    )
    assert [(c["cycle"], c["after"], c["reason"]) for c in record["changes"]] == [
        (cycle, "learned", "source") for cycle in (4, 5, 6)
    ]
    assert [change["key"] for change in record["parameters"]] == ["safety.scale"]


def test_a_comparison_is_a_regression_check(trajudge, bold):
    assert "safe → high_caution" in trajudge("rank", *bold, "--fail-above", "riskier=3").stdout
    assert "riskier is 3" in trajudge("rank", *bold, "--fail-above", "riskier=0", status=1).stderr
    trajudge("rank", "log.jsonl", *bold, "--fail-above", "riskier=0", status=1)


def test_each_side_chooses_as_a_ranking_of_its_own_would(trajudge, tmp_path):
    log = write_cycles(tmp_path / "log.jsonl", random_cycles(0, 60))
    other = "".join(f"evaluation.{name}.weight: {weight}\n" for name, weight in HIDDEN.items())
    (tmp_path / "other.yaml").write_text(other)
    (record,) = trajudge.records("rank", log, *QUALITY, "--compare", "other.yaml")
    differ = np.not_equal(
        choices(trajudge, log, *QUALITY), choices(trajudge, log, *flags_for(HIDDEN))
    )
    assert differ.any()
    assert [change["cycle"] for change in record["changes"]] == list(np.flatnonzero(differ))


def test_the_page_of_a_comparison(trajudge, bold, reader, tmp_path):
    trajudge("rank", *bold, "--report", "page.html")
    reader.open(tmp_path / "page.html")
    assert reader.facts()["Toward more risk"] == "3"
    assert [row["cycle"] for row in reader.rows("Changed winners")] == ["4", "5", "6"]


def test_many_rankings_give_one_table_despite_a_bad_log(trajudge, reader, tmp_path):
    for count in (1, 2, 3):
        write_log(tmp_path / f"{count}.jsonl", [contest("safe")] * count)
    (tmp_path / "bad.mcap").write_bytes(b"\x89MCAP0\r\n" + bytes(range(200)))
    logs = ["1.jsonl", "bad.mcap", "2.jsonl", "missing.jsonl", "3.jsonl"]
    process = trajudge("rank", *logs, "--json", "--report", "page.html", status=2)
    records = records_of(process)
    assert [record["log"] for record in records] == logs
    assert [record["summary"]["cycles"] for record in records[::2]] == [1, 2, 3]
    assert all(record["error"] in process.stderr for record in records[1::2])
    assert trajudge("rank", *logs, "--json", "--threads", 1, status=2).stdout == process.stdout
    assert "5 logs, of which 2 failed" in trajudge("rank", *logs, status=2).stdout
    reader.open(tmp_path / "page.html")
    assert [row["cycles"] for row in reader.rows("Logs")] == ["1", "", "2", "", "3"]


def test_what_is_wrong_for_every_log_is_refused_once(trajudge, bold):
    logs = ["log.jsonl"] * 2
    assert trajudge.refusal("rank", *logs, "--set", "safety.scale=-1").count("error") == 1
    assert "one log" in trajudge.refusal("rank", *logs, "--cycle", 0)
    assert "one log" in trajudge.refusal("rank", *logs, "-o", "scores.mcap")


def test_oscillation_in_many_logs(trajudge, tmp_path):
    write_lines(tmp_path / "wag.jsonl", wagging_drive())
    episodes = trajudge.records("oscillation", "wag.jsonl")[0]["episodes"]
    bad, good = records_of(trajudge("oscillation", "none.csv", "wag.jsonl", "--json", status=2))
    assert "none.csv" in bad["error"]
    assert good["summary"]["episodes"] == len(episodes) > 0
    trajudge("oscillation", "wag.jsonl", "wag.jsonl", "--fail-above", "episodes=0", status=1)


def test_a_bad_estimate_does_not_stop_the_others(trajudge, tmp_path):
    truth = wander(np.arange(100) / 10)
    for name, rows in {"truth": truth, "a": disturbed(truth, 1), "b": disturbed(truth, 2)}.items():
        np.savetxt(tmp_path / f"{name}.txt", rows)
    (tmp_path / "bad.mcap").write_bytes(b"\x89MCAP0\r\n" + bytes(range(200)))
    estimates = ["missing.txt", "a.txt", "bad.mcap", "b.txt"]
    process = trajudge(
        "ape", "truth.txt", *estimates, "--json", "--save_results", "r.zip", status=2
    )
    alone = [trajudge.records("ape", "truth.txt", name)[0] for name in ("a.txt", "b.txt")]
    assert records_of(process) == alone
    assert "missing.txt" in process.stderr
    assert "bad.mcap" in process.stderr
    assert trajudge.records("res", "r_b.zip")[0]["stats"] == pytest.approx(alone[1]["stats"])
