"""The page of a ranking, and the frame that all pages share, in a real browser."""

import json
import re
import shlex

import pytest
from browser import HOSTILE, PHONE
from logs import BACKUP, candidate, contest, write_log

QUALITY = ("--set", "evaluation.enable=true")


@pytest.fixture
def ranked(trajudge, reader, tmp_path):
    """Ranks cycles with a report, opens it and returns the JSON records."""

    def rank(cycles, *arguments, name="log.jsonl"):
        write_log(tmp_path / name, cycles)
        records = trajudge.records("rank", name, "--report", "page.html", *arguments)
        reader.open(tmp_path / "page.html")
        return records

    return rank


def story():
    """The backup takes over in cycles 10 to 14, and nothing is safe in cycles 20 and 21."""
    cycles = [
        [candidate("learned", speed=4 + index / 10), candidate("backup", BACKUP)]
        for index in range(30)
    ]
    cycles[10:15] = [contest("danger")] * 5
    cycles[20:22] = [[candidate("learned", risk="fatal")]] * 2
    return cycles


def test_the_slider_shows_the_values_of_the_json(ranked, reader):
    records = ranked(story(), *QUALITY)
    for cycle in (0, 12, 29):
        reader.page.get_by_role("slider").fill(str(cycle))
        assert reader.text(".frame-name").startswith(f"Cycle {cycle} ")
        rows = reader.rows("Candidates")
        assert rows[0]["candidate"] == records[cycle]["best"]
        for scored in records[cycle]["candidates"]:
            (row,) = (row for row in rows if row["candidate"] == scored["id"])
            assert row["risk"] == scored["risk"]
            assert row["score"] == f"{scored['score']:.4f}"
            assert row["quality"] == f"{scored['quality_penalty']:.4f}"
            assert row["Travel Distance"] == f"{scored['metrics']['TravelDistance']:.4f}"
        margin = reader.figure("Margin").locator("figcaption .reading").text_content()
        assert float(margin) == pytest.approx(records[cycle]["margin"], rel=1e-3)


def test_the_page_opens_with_its_conclusion_and_names_its_command(ranked, reader):
    ranked(story(), name="my log.jsonl")
    assert reader.text(".conclusion").startswith("learned won 25 of 30 cycles")
    assert "2 cycles had an unsafe winner" in reader.text(".conclusion")
    assert reader.facts()["Changes of winner"] == "2"
    words = ["trajudge", "rank", "my log.jsonl", "--report", "page.html", "--json"]
    assert shlex.split(reader.text(".command code")) == words
    assert "Thinned" not in reader.text("main")


def test_events_can_be_clicked(ranked, reader):
    ranked(story())
    marks = reader.page.locator(".mark")
    assert marks.count() == 3
    for mark, cycle, words in (
        (0, 10, "backup takes over"),
        (1, 15, "learned takes"),
        (2, 20, "UNSAFE"),
    ):
        marks.nth(mark).click()
        assert reader.text(".frame-name").startswith(f"Cycle {cycle} ")
        assert words in reader.text(".caption")
    reader.page.get_by_label("Previous event").click()
    assert reader.text(".frame-name").startswith("Cycle 15 ")
    reader.page.mouse.click(*reader.point_at(reader.figure("Margin"), 0.7))
    assert reader.text(".frame-name").startswith("Cycle 7 ")


def test_play_runs_to_the_end(ranked, reader):
    ranked(story()[:5])
    reader.page.get_by_label("Play or pause").click()
    reader.page.get_by_text("Cycle 4 at").wait_for()
    assert reader.text(".play") == "Play"


def test_the_weight_that_it_names_does_change_the_winner(ranked, reader, trajudge):
    ranked([[*contest("high_caution"), candidate("worse", BACKUP, "danger")]])
    key, side, value = re.search(r"with (\S+) (\w+) (\S+) ", reader.text(".row-notes")).groups()
    step = {"above": 1.01, "below": 0.99}[side]
    for factor, winner in ((step, "learned"), (1 / step, "backup")):
        setting = f"{key}={float(value) * factor}"
        assert trajudge.records("rank", "log.jsonl", "--set", setting)[0]["best"] == winner

    reader.page.get_by_role("cell", name="worse").click()
    assert reader.text(".row-notes").startswith("backup beats worse")
    assert "No single weight" in reader.text(".row-notes")


def test_findings_are_marked_where_they_happen(trajudge, reader, tmp_path):
    wall = {"id": "wall", "length": 1, "width": 4, "paths": [{"x": [16], "y": [0], "yaw": [0]}]}
    line = {"stamp": 1, "objects": [wall], "candidates": [candidate("ahead", risk=None)]}
    (tmp_path / "log.jsonl").write_text(json.dumps(line) + "\n")
    (record,) = trajudge.records("rank", "log.jsonl", "--report", "page.html")
    (hit,) = (one for one in record["candidates"][0]["findings"] if one["check"] == "collision")
    reader.open(tmp_path / "page.html")
    reader.point_at(reader.figure("From above"), 5 * hit["time"], 0)
    assert f"collision with wall at {hit['time']:.1f} s" in reader.text(".tip")


def test_a_map_has_equal_scales_at_any_width_and_zoom(ranked, reader):
    ranked(story())
    view = reader.figure("From above")
    before = reader.pixels_per_unit(view, "x")
    assert before == pytest.approx(-reader.pixels_per_unit(view, "y"), rel=0.03)
    reader.page.get_by_label("Zoom in").click()
    assert reader.pixels_per_unit(view, "x") == pytest.approx(1.6 * before, rel=0.03)
    reader.page.set_viewport_size(PHONE)
    reader.settle()
    across, up = (reader.pixels_per_unit(view, axis) for axis in "xy")
    assert across == pytest.approx(-up, rel=0.03)
    assert reader.fits_its_width()


def test_charts_zoom_together(ranked, reader):
    ranked(story())
    margin, risk = reader.figure("Margin"), reader.figure("risk")
    whole = reader.pixels_per_unit(risk, "x")
    reader.point_at(margin, 1)
    reader.page.mouse.down()
    reader.point_at(margin, 2)
    reader.page.mouse.up()
    assert reader.pixels_per_unit(risk, "x") == pytest.approx(2.9 * whole, rel=0.05)
    risk.get_by_label("Zoom out").click()
    assert reader.pixels_per_unit(margin, "x") == pytest.approx(whole, rel=0.01)


def test_hostile_names_stay_text(ranked, reader):
    file_name = HOSTILE.replace("/", "")
    cycles = [[candidate(HOSTILE, HOSTILE[1:])], [candidate("b", HOSTILE)]]
    ranked(cycles, "--set", f"{HOSTILE}=1", name=file_name)
    reader.page.get_by_role("slider").fill("0")
    assert reader.rows("Candidates")[0]["candidate"] == HOSTILE
    assert file_name in reader.page.title()
    assert HOSTILE in reader.text(".warnings")
    assert shlex.split(reader.text(".command code"))[2] == file_name
    reader.point_at(reader.figure("From above"), 10, 0)
    assert HOSTILE in reader.text(".tip")
    assert reader.page.locator("img").count() == 0
    reader.page.set_viewport_size(PHONE)
    reader.settle()
    assert reader.fits_its_width()


def test_cycles_without_a_valid_candidate_are_shown(ranked, reader):
    ranked([[], [candidate("broken", x=[None] * 10)]])
    assert reader.text(".conclusion") == "No cycle has a valid candidate."
    reader.page.get_by_role("slider").fill("1")
    assert reader.text(".row-notes").startswith("broken is invalid")


def test_a_long_log_is_thinned_and_keeps_its_events(ranked, reader, tmp_path):
    usual = [candidate(f"learned {index}", speed=5 + index) for index in range(8)]
    cycles = [usual] * 4000
    cycles[3001] = [candidate("lone", risk="fatal")]
    ranked(cycles, *QUALITY)
    assert (tmp_path / "page.html").stat().st_size < 12e6
    assert "of 4000 cycles" in reader.text(".note")
    assert reader.text(".frame-name").startswith("Cycle 3001 ")
    assert reader.figure("Winner").locator("figcaption .reading").text_content() == "lone"


def test_a_report_is_the_same_on_every_run_and_changes_no_output(trajudge, tmp_path):
    write_log(tmp_path / "log.jsonl", story())
    pages = []
    for _ in range(2):
        printed = trajudge("rank", "log.jsonl", "--report", "page.html").stdout
        pages.append((tmp_path / "page.html").read_bytes())
    assert pages[0] == pages[1]
    assert printed == trajudge("rank", "log.jsonl").stdout


def test_a_report_replaces_no_input_and_a_refusal_leaves_none(trajudge, tmp_path):
    log = write_log(tmp_path / "log.jsonl", story())
    before = log.read_text()
    trajudge.refusal("rank", log, "--report", "log.jsonl")
    assert log.read_text() == before
    log.write_text(before + "nonsense\n" + before)
    trajudge.refusal("rank", log, "--report", "page.html")
    assert not (tmp_path / "page.html").exists()


def test_the_demo_ends_with_its_report(trajudge, reader, tmp_path):
    printed = trajudge("demo", "--report", "demo.html").stdout
    assert printed.endswith("open demo.html in a browser.\n")
    changes = trajudge.records("demo", "--changes")
    reader.open(tmp_path / "demo.html")
    assert reader.facts()["Changes of winner"] == str(len(changes))
    assert reader.text(".frame-name").startswith(f"Cycle {changes[0]['cycle']} ")


def test_a_simulation_leads_with_its_outcome(trajudge, reader, tmp_path, shared):
    scenario = shared / "data/commonroad/USA_US101-3_3_T-1.xml"
    (record,) = trajudge.records("simulate", scenario, "--duration", 1, "--report", "page.html")
    reader.open(tmp_path / "page.html")
    assert reader.text(".conclusion").startswith(f"Drove {record['distance']:.1f} m")
    assert reader.facts()["Status"] == record["status"]
