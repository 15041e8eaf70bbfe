"""Closed-loop drives through a CommonRoad scenario, from Python."""

import pickle

import pytest
from matplotlib.figure import Figure
from scenes import speeding

import trajudge as tj


@pytest.fixture
def scenario(tmp_path):
    """One empty lane, 400 m long."""

    def points(y, *xs):
        return "".join(f"<point><x>{x}</x><y>{y}</y></point>" for x in xs)

    values = {"orientation": 0, "time": 0, "velocity": 10}
    start = "".join(f"<{key}><exact>{value}</exact></{key}>" for key, value in values.items())
    path = tmp_path / "lane.xml"
    path.write_text(
        '<commonRoad commonRoadVersion="2020a" timeStepSize="0.1" benchmarkID="lane">'
        f'<lanelet id="1"><leftBound>{points(2, -20, 380)}</leftBound>'
        f"<rightBound>{points(-2, -20, 380)}</rightBound></lanelet>"
        f'<planningProblem id="9"><initialState><position>{points(0, 0)}</position>{start}'
        '</initialState><goalState><position><lanelet ref="1"/></position></goalState>'
        "</planningProblem></commonRoad>"
    )
    return path


def test_a_drive_is_that_of_the_command(trajudge, scenario):
    result = pickle.loads(pickle.dumps(tj.simulate(scenario, problem=9, duration=3)))
    assert [result.record] == trajudge.records("simulate", scenario, "--duration", 3)
    assert result.status == "completed"
    assert len(result.to_dataframe()) == result.record["cycles"] + 1
    assert result.plot(Figure().subplots()).has_data()


def test_a_drive_writes_its_report(scenario, tmp_path):
    tj.simulate(scenario, duration=1, report=tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text().rstrip().endswith("</html>")


def test_a_metric_in_python_steers_the_drive(scenario):
    options = {"duration": 4, "top_speed": 15}
    weight = {"evaluation.speeding.weight": 10}
    free = tj.simulate(scenario, **options)
    held = tj.simulate(scenario, weight, metrics={"Speeding": speeding}, **options)
    assert held.path[-1, 3] < 10.5 < free.path[-1, 3]
