"""--plugin, with the plugin of the examples."""

import json
import shutil

import pytest


@pytest.fixture
def plugin(trajudge):
    """By its bare name, as one types it in the folder where it was built."""
    shutil.copy(trajudge.program.with_name("libexample_plugin.so"), trajudge.folder / "own.so")
    return ["--plugin", "own.so"]


def test_a_plugin_brings_a_metric_and_a_check(trajudge, plugin):
    trajudge("demo", "--log", "drive.jsonl")
    settings = [
        "evaluation.enable=true",
        "evaluation.plugin_names=[Speeding]",
        "evaluation.speeding.limit=0",
        "validator.yard_speed.limit=1",
    ]
    options = [word for setting in settings for word in ("--set", setting)]
    (record,) = trajudge.records(
        "rank", "drive.jsonl", *plugin, *options, "--validate", "--cycle", 0
    )
    best = record["candidates"][record["best_index"]]
    assert best["metrics"]["Speeding"] < 0.5
    assert "yard_speed" in [finding["check"] for finding in best["findings"]]


def test_a_plugin_brings_a_critic(trajudge, plugin, tmp_path):
    (tmp_path / "map.pgm").write_bytes(b"P5 60 60 255\n" + b"\xfe" * 3600)
    (tmp_path / "map.yaml").write_text(
        "image: map.pgm\nresolution: 0.05\norigin: [-1.5, -1.5, 0]\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    query = {"pose": [0, 0, 0], "velocity": [0, 0, 0], "plan": [[0, 0], [1, 0]], "goal": [1, 0, 0]}
    (tmp_path / "query.json").write_text(json.dumps(query))
    options = ["--map", "map.yaml", "--set", "critics=[GoStraight]"]
    (record,) = trajudge.records("plan", "query.json", *options, *plugin)
    for candidate in record["candidates"]:
        assert candidate["scores"]["GoStraight"] == pytest.approx(abs(candidate["twist"][2]))


def test_what_is_no_plugin_is_refused(trajudge, plugin, tmp_path):
    (tmp_path / "notes.txt").write_text("no library")
    assert "notes.txt: cannot be loaded" in trajudge.refusal("demo", "--plugin", "notes.txt")
    assert "own.so: 'Speeding' is registered already" in trajudge.refusal("demo", *plugin, *plugin)
