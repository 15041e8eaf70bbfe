"""Maps that the Lanelet2 library wrote are read as it reads them."""

import numpy as np
import pytest

import trajudge

lanelet2 = pytest.importorskip("lanelet2")
core = lanelet2.core

SIGNS = ["de274", "de274-60", "de274_1", "de274_1-20", "de310", "25mph", "12 m/s", "30"]


def line(points, **tags):
    nodes = [core.Point3d(core.getId(), *point) for point in points]
    return core.LineString3d(core.getId(), nodes, core.AttributeMap(tags))


def bend(rng):
    """An arc in any direction, whose bounds may each be stored either way round."""
    angles = rng.uniform(0, 7) + np.linspace(0, rng.uniform(0.2, 1.5), rng.integers(2, 9))
    centre = rng.uniform(-900, 900, 3) * [1, 1, 0.01]
    arc = np.c_[np.cos(angles), np.sin(angles), angles / 99]
    bounds = [line((centre + radius * arc)[:: rng.choice([1, -1])].tolist()) for radius in (30, 34)]
    tags = {"subtype": "road", "speed_limit": "45"}
    return core.Lanelet(core.getId(), *bounds, core.AttributeMap(tags))


def add_sign(lanelet, code, drawn):
    signs = [line([(0, 0, 2), (1, 0, 2)], type="traffic_sign", subtype=code)] * drawn
    tags = core.AttributeMap({} if drawn else {"sign_type": code})
    rule = core.SpeedLimit(core.getId(), tags, core.TrafficSignsWithType(signs, code))
    rule.attributes["subtype"] = "speed_limit"
    lanelet.addRegulatoryElement(rule)


@pytest.mark.parametrize(("latitude", "longitude"), [(49.0, 8.4), (-0.001, -78.001)])
@pytest.mark.parametrize(
    ("name", "kind"),
    [("LocalCartesianUTM", "UtmProjector"), ("LocalCartesian", "LocalCartesianProjector")],
)
def test_bounds_and_speed_limits(tmp_path, name, kind, latitude, longitude):
    rng = np.random.default_rng(1)
    lanelets = [bend(rng) for _ in range(40)]
    for index, code in enumerate(SIGNS * 2):
        add_sign(lanelets[index], code, drawn=index < len(SIGNS))
    projector = getattr(lanelet2.projection, kind)(lanelet2.io.Origin(latitude, longitude))
    path = str(tmp_path / "lanelet2_map.osm")
    lanelet2.io.write(path, core.createMapFromLanelets(lanelets), projector)
    (tmp_path / "map_projector_info.yaml").write_text(
        f"projector_type: {name}\nmap_origin: {{latitude: {latitude}, longitude: {longitude}}}"
    )

    theirs = lanelet2.io.load(path, projector).laneletLayer
    rules = lanelet2.traffic_rules.create("de", "vehicle")
    ours = trajudge.read_lanelets(path)
    assert len(ours) == len(lanelets)
    assert len({lanelet.speed_limit for lanelet in ours}) == 7
    for lanelet in ours:
        twin = theirs[lanelet.id]
        assert lanelet.speed_limit == pytest.approx(rules.speedLimit(twin).speedLimit / 3.6)
        for bound, points in ((lanelet.left, twin.leftBound), (lanelet.right, twin.rightBound)):
            assert np.abs(bound[:, :2] - [(point.x, point.y) for point in points]).max() < 1e-6
