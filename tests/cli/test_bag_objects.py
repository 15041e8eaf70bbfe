"""PredictedObjects in a bag, judged by where the validator meets them."""

import math

import numpy as np
import pytest
from bag_writing import SECOND, UUID, Autoware, write_mcap
from rosbags.typesys import get_types_from_msg

PERCEPTION = "autoware_perception_msgs/msg/"
DEFINITIONS = {
    "ObjectClassification": "uint8 label;float32 probability",
    "Shape": "uint8 type;geometry_msgs/Polygon footprint;geometry_msgs/Vector3 dimensions",
    "PredictedPath": "geometry_msgs/Pose[] path;builtin_interfaces/Duration time_step;"
    "float32 confidence",
    "PredictedObjectKinematics": "geometry_msgs/PoseWithCovariance initial_pose_with_covariance;"
    "geometry_msgs/TwistWithCovariance initial_twist_with_covariance;"
    "geometry_msgs/AccelWithCovariance initial_acceleration_with_covariance;"
    "PredictedPath[] predicted_paths",
    "PredictedObject": f"{UUID} object_id;float32 existence_probability;"
    "ObjectClassification[] classification;PredictedObjectKinematics kinematics;Shape shape",
    "PredictedObjects": "std_msgs/Header header;PredictedObject[] objects",
}
BOX, CYLINDER, POLYGON = range(3)
CAR, OVER_DRIVABLE, UNDER_DRIVABLE = 1, 10, 11
T = 100 * SECOND
NOSE = 3.79  # The plan runs along the x axis at 4 m/s.


def types_of(name, text):
    return get_types_from_msg(text.replace(";", "\n"), PERCEPTION + name)


class Perception(Autoware):
    def __init__(self, little_endian=True):
        super().__init__(little_endian=little_endian)
        for name, text in DEFINITIONS.items():
            self.store.register(types_of(name, text))

    def vector(self, x=0.0, y=0.0):
        return self.make("geometry_msgs/Vector3", x, y, 1.5)

    def path(self, confidence, step, poses):
        time_step = self.time(round(step * SECOND), "builtin_interfaces/Duration")
        poses = [self.pose(*pose) for pose in poses]
        return self.make(PERCEPTION + "PredictedPath", poses, time_step, confidence)

    def kinematics(self, pose, velocity, paths):
        def uncertain(name, value):
            return self.make(f"geometry_msgs/{name}WithCovariance", value, np.full(36, 9.0))

        other = self.vector(7, 7)
        return self.make(
            PERCEPTION + "PredictedObjectKinematics",
            uncertain("Pose", self.pose(*pose)),
            uncertain("Twist", self.make("geometry_msgs/Twist", self.vector(*velocity), other)),
            uncertain("Accel", self.make("geometry_msgs/Accel", other, other)),
            [self.path(*path) for path in paths],
        )

    def object(
        self, pose, shape=BOX, size=(4, 2), outline=(), velocity=(), paths=(), classes=((CAR, 1),)
    ):
        points = [self.make("geometry_msgs/Point32", x, y, 0.5) for x, y in outline]
        footprint = self.make("geometry_msgs/Polygon", points)
        return self.make(
            PERCEPTION + "PredictedObject",
            self.uuid(0xA7),
            0.9,
            [self.make(PERCEPTION + "ObjectClassification", *entry) for entry in classes],
            self.kinematics(pose, velocity, paths),
            self.make(PERCEPTION + "Shape", shape, footprint, self.vector(*size)),
        )

    def bag(self, path, given, age=0):
        """The object comes after one that is far off."""
        far = self.object((0, 99, 0), POLYGON, outline=[(0, 0), (1, 0), (0, 1)], classes=())
        header = self.make("std_msgs/Header", self.time(T - age), "map")
        value = self.make(PERCEPTION + "PredictedObjects", header, [far, self.object(**given)])
        objects = self.message("/perception/object_recognition/objects", T - age, value)
        return write_mcap(path, [objects, self.candidates(T, [(T, 0)])])


def contacts(trajudge, bag):
    [record] = trajudge.records("rank", bag)
    assert "collision" not in record["not_run"]
    found = [entry for entry in record["candidates"][0]["findings"] if entry["rule"] == "contact"]
    assert all(entry["object"] == "a7" * 16 for entry in found)
    return [number for entry in found for number in (entry["time"], entry["value"])]


def test_the_definitions_are_autoware_s(shared):
    folder = shared / "data/autoware/msg" / PERCEPTION
    for name, text in DEFINITIONS.items():
        real = get_types_from_msg((folder / f"{name}.msg").read_text(), PERCEPTION + name)
        assert real[PERCEPTION + name][1] == types_of(name, text)[PERCEPTION + name][1]


AHEAD = (NOSE + 10, 0, 0)
ACROSS = (NOSE + 10, 0, math.pi / 2)
AWAY = [AHEAD, (NOSE + 30, 0, 0)]
TOWARD = [AHEAD, (NOSE + 9, 0, 0), (NOSE + 8, 0, 0)]
SCENES = {
    "box": ({"pose": AHEAD}, [2, 4]),
    "box across": ({"pose": ACROSS}, [2.25, 4]),
    "cylinder by its diameter": ({"pose": AHEAD, "shape": CYLINDER, "size": (3, 0)}, [2.125, 4]),
    "polygon in its own frame": (
        {"pose": ACROSS, "shape": POLYGON, "outline": [(0, 6), (-1, 0), (1, 0)]},
        [1, 4],
    ),
    "twist in its own frame": ({"pose": ACROSS, "velocity": (0, 2)}, [1.5, 6]),
    "most confident path": (
        {"pose": AHEAD, "paths": [(0.2, 1, AWAY), (0.5, 0.25, TOWARD), (0.3, 1, AWAY)]},
        [1, 8],
    ),
    "longer time step": ({"pose": AHEAD, "paths": [(1, 1.25, TOWARD)]}, [8 / 4.8, 4.8]),
    "path before twist": ({"pose": AHEAD, "velocity": (-9, 0), "paths": [(0, 1, AWAY)]}, []),
    "empty path": ({"pose": AHEAD, "paths": [(0.9, 1, []), (0.1, 0.25, TOWARD)]}, [1, 8]),
    "overpass": ({"pose": AHEAD, "classes": [(CAR, 0.2), (UNDER_DRIVABLE, 0.8)]}, []),
    "leaf": ({"pose": AHEAD, "classes": [(OVER_DRIVABLE, 1)]}, []),
    "perhaps a leaf": ({"pose": AHEAD, "classes": [(OVER_DRIVABLE, 0.5), (CAR, 0.5)]}, [2, 4]),
}


@pytest.mark.parametrize("little_endian", [True, False])
@pytest.mark.parametrize("scene", SCENES)
def test_time_and_speed_of_the_contact(trajudge, tmp_path, scene, little_endian):
    given, expected = SCENES[scene]
    bag = Perception(little_endian).bag(tmp_path / "bag", given)
    assert contacts(trajudge, bag) == pytest.approx(expected, abs=1e-3)


def test_paths_begin_at_the_objects_stamp(trajudge, tmp_path):
    given = {"pose": AHEAD, "paths": [(1, 0.25, TOWARD)]}
    bag = Perception().bag(tmp_path / "bag", given, age=SECOND // 2)
    assert contacts(trajudge, bag) == pytest.approx([0.75, 8], abs=1e-3)


def test_an_unusable_object_leaves_the_cycle_unchecked(trajudge, tmp_path):
    bag = Perception().bag(tmp_path / "bag", {"pose": AHEAD, "shape": 7})
    assert "the shape type 7 is unknown" in trajudge("rank", bag).stderr
    assert trajudge.records("rank", bag)[0]["status"] == "unchecked"
