import cmath
import importlib
import json
from pathlib import Path

import pytest

RECORDED = ["USA_US101-3_3_T-1", "USA_US101-4_1_T-1", "USA_Lanker-1_1_T-1", "USA_Peach-4_8_T-1"]
JAM = "USA_US101-4_1_T-1"


def point(x, y):
    return f"<point><x>{x}</x><y>{y}</y></point>"


def state(tag, x, y, step=0, speed=10):
    values = {"orientation": 0, "time": step, "velocity": speed}
    exact = "".join(f"<{key}><exact>{value}</exact></{key}>" for key, value in values.items())
    return f"<{tag}><position>{point(x, y)}</position>{exact}</{tag}>\n"


def lanelet(name, y, links):
    left = point(-20, y + 2) + point(300, y + 2)
    right = point(-20, y - 2) + point(300, y - 2)
    bounds = f"<leftBound>{left}</leftBound><rightBound>{right}</rightBound>"
    return f'<lanelet id="{name}">{bounds}{links}</lanelet>\n'


def scenario(folder, van_x=60, goal=1):
    """Two lanes, of which a van blocks the right one."""
    box = "<shape><rectangle><length>5</length><width>2</width></rectangle></shape>"
    path = folder / "scenario.xml"
    path.write_text(
        '<commonRoad commonRoadVersion="2020a" timeStepSize="0.1" benchmarkID="two">\n'
        + lanelet(1, 0, '<adjacentLeft ref="2" drivingDir="same"/>')
        + lanelet(2, 4, '<adjacentRight ref="1" drivingDir="same"/>')
        + f'<staticObstacle id="7">{box}{state("initialState", van_x, 0)}</staticObstacle>'
        + f'<planningProblem id="9">{state("initialState", 0, 0)}<goalState><position>'
        + f'<lanelet ref="{goal}"/></position></goalState></planningProblem></commonRoad>'
    )
    return path


def test_it_passes_a_van_and_its_log_ranks_the_same(trajudge, tmp_path):
    options = (scenario(tmp_path), "--duration", 7)
    [run] = trajudge.records("simulate", *options, "--log", "log", "--save-params", "run.yaml")
    assert (run["status"], run["cycles"], run["collisions"]) == ("completed", 70, [])
    assert run["distance"] > 70
    replayed = trajudge.records("rank", "log", "--params", "run.yaml", "--cycle", 40)
    assert replayed == trajudge.records("simulate", *options, "--cycle", 40)
    assert len(replayed[0]["candidates"]) > 200


def test_it_changes_lane_for_its_goal(trajudge, tmp_path):
    [run] = trajudge.records("simulate", scenario(tmp_path, van_x=250, goal=2))
    assert run["has_route"]
    assert 1 < run["goal_time"] < 5


def test_numbers_may_be_in_cdata(trajudge, tmp_path):
    path = scenario(tmp_path)
    plain = trajudge.records("simulate", path, "--duration", 0.2)
    path.write_text(path.read_text().replace("<x>60<", "<x><![CDATA[60]]><"))
    assert trajudge.records("simulate", path, "--duration", 0.2) == plain


def test_a_crash_is_counted(trajudge, tmp_path):
    [run] = trajudge.records("simulate", scenario(tmp_path, van_x=7), "--duration", 1)
    assert (run["status"], run["collisions_at_fault"]) == ("collided", 1)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("2020a", "2017a", "scenario.xml:1: <commonRoad> has the commonRoadVersion '2017a'"),
        ("<length>5", "<length>5,5", "scenario.xml:4: <length> holds '5,5'"),
        ("</commonRoad>", "", "not valid XML"),
        ('<lanelet ref="1"/>', '<lanelet ref="5"/>', "of the goal is not in the file"),
        (point(0, 0), point(0, 90), "does not start on or beside a lane"),
    ],
)
def test_a_fault_is_refused_with_its_cause(trajudge, tmp_path, old, new, words):
    path = scenario(tmp_path)
    path.write_text(path.read_text().replace(old, new))
    assert words in trajudge.refusal("simulate", path)


@pytest.mark.parametrize(
    ("name", "lanelets", "obstacles", "cycles"),
    [
        ("USA_US101-3_3_T-1", 12, 12, 31),
        ("USA_US101-4_1_T-1", 12, 22, 100),
        ("USA_Lanker-1_1_T-1", 91, 24, 40),
        ("USA_Peach-4_8_T-1", 79, 9, 60),
        ("ZAM_Loading_Bay-1_1_T", 3, 67, 600),
        ("test_reading_all", 6, 5, 3),
    ],
)
def test_real_files_are_read_and_driven(trajudge, shared, name, lanelets, obstacles, cycles):
    [run] = trajudge.records("simulate", shared / f"data/commonroad/{name}.xml")
    assert (run["lanelets"], run["obstacles"], run["cycles"]) == (lanelets, obstacles, cycles)
    if name in RECORDED:
        assert (run["collisions_at_fault"], run["off_road_cycles"]) == (0, 0)
        if name != JAM:
            assert run["distance"] / run["duration"] > 0.7 * run["traffic_speed"]


def test_in_a_jam_it_outruns_the_cars_of_its_lane(trajudge, shared, tmp_path):
    """They come to a stand, while `traffic_speed` is mostly that of the lanes that flow."""
    [run] = trajudge.records("simulate", shared / f"data/commonroad/{JAM}.xml", "--log", "log")
    with (tmp_path / "log").open() as log:
        cycles = [json.loads(line) for line in log]
    ego = cycles[0]["ego"]

    def places(cycle):
        """As complex numbers in the frame of the start."""
        return {
            car["id"]: complex(path["x"][0] - ego["x"], path["y"][0] - ego["y"])
            * cmath.rect(1, -ego["yaw"])
            for car in cycle["objects"]
            for path in car["paths"]
        }

    last = places(cycles[-1])
    travels = [
        abs(last[car] - place)
        for car, place in places(cycles[0]).items()
        if abs(place.imag) < 1.8 and abs(place.real) < 30
    ]
    assert len(travels) == 3
    assert run["distance"] > 1.3 * max(travels)
    assert run["distance"] / run["duration"] > 0.55 * run["traffic_speed"]
    assert run["collisions"] == []


@pytest.mark.parametrize("name", RECORDED)
def test_the_drivability_checker_agrees(trajudge, shared, tmp_path, monkeypatch, name):
    """It looks only at the points, so trajudge may be earlier, or alone with a brief graze."""
    pytest.importorskip("commonroad_dc.pycrcc")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "bench/support")
    peer = importlib.import_module("drivability")
    trajudge("simulate", shared / f"data/commonroad/{name}.xml", "--duration", 2.1, "--log", "log")
    cycles = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    offences = 0
    for cycle, record in list(zip(cycles, trajudge.records("rank", "log"), strict=True))[::5]:
        slim, wide = (peer.Checker(cycle, cycles[0]["drivable"], m) for m in (-0.005, 0.15))
        for check, query in [
            ("collision", peer.Checker.collisions),
            ("off_road", peer.Checker.departures),
        ]:
            for ours, sure, near in zip(
                peer.first_times(record, check), query(slim), query(wide), strict=True
            ):
                offences += sure >= 0
                assert sure < 0 or ours <= sure / 10
                assert ours is None or 0 <= near / 10 <= ours + 0.1
    assert offences > 100
