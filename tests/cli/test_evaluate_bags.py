"""Poses from bags that rosbags wrote."""

import struct

import numpy as np
import pytest
from poses import save, wander
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

ROWS = wander(np.arange(50) / 10)
STAMPS = [1_700_000_000 * 10**9 + i * 10**8 for i in range(50)]
MOUNT = np.array([0, 0.5, 0, 0.2, 0, 0.6, 0, 0.8])
COVARIANCE = np.diag([1.0, 4, 9, 1, 1, 1]).ravel()


def messages(store, ros1):
    def make(name, *fields):
        return store.types[name.replace("/", "/msg/")](*fields)

    def header(stamp, frame="map"):
        time = make("builtin_interfaces/Time", *divmod(stamp, 10**9))
        return make("std_msgs/Header", *[0] * ros1, time, frame)

    def geometry(name, *fields):
        return make(f"geometry_msgs/{name}", *fields)

    def transform(stamp, parent, child, row):
        parts = geometry("Vector3", *row[1:4]), geometry("Quaternion", *row[4:])
        return geometry(
            "TransformStamped", header(stamp, parent), child, geometry("Transform", *parts)
        )

    yield "/tf_static", STAMPS[0], make("tf2_msgs/TFMessage", [transform(0, "base", "cam", MOUNT)])
    still = geometry("Twist", *[geometry("Vector3", 0, 0, 0)] * 2)
    path = []
    for stamp, row in zip(STAMPS, ROWS, strict=True):
        pose = geometry("Pose", geometry("Point", *row[1:4]), geometry("Quaternion", *row[4:]))
        uncertain = geometry("PoseWithCovariance", pose, COVARIANCE)
        twist = geometry("TwistWithCovariance", still, COVARIANCE)
        path.append(geometry("PoseStamped", header(stamp), pose))
        yield "/pose", stamp, path[-1]
        yield "/amcl", stamp, geometry("PoseWithCovarianceStamped", header(stamp), uncertain)
        yield "/odom", stamp, make("nav_msgs/Odometry", header(stamp), "base", uncertain, twist)
        yield "/point", stamp, geometry("PointStamped", header(stamp), pose.position)
        yield "/vicon", stamp, transform(stamp, "map", "base", row)
        yield "/path", stamp, make("nav_msgs/Path", header(stamp), path)
        yield "/tf", stamp, make("tf2_msgs/TFMessage", [transform(stamp, "/map", "base", row)])


@pytest.fixture(scope="module", params=["ros1.bag", "ros2"])
def bag(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("bags") / request.param
    ros1 = path.suffix == ".bag"
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    definition = "geometry_msgs/TransformStamped[] transforms"
    store.register(get_types_from_msg(definition, "tf2_msgs/msg/TFMessage"))
    serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
    with rosbag1.Writer(path) if ros1 else rosbag2.Writer(path, version=8) as writer:
        topics = {}
        for topic, stamp, message in messages(store, ros1):
            if topic not in topics:
                topics[topic] = writer.add_connection(topic, message.__msgtype__, typestore=store)
            # Recorded late, so that only the header's stamp matches.
            writer.write(topics[topic], stamp + 10**10, serialize(message, message.__msgtype__))
    return path


def test_every_message_type_gives_the_poses(trajudge, tmp_path, bag):
    topics = ["/pose", "amcl", "/odom", "/vicon", "/path", "/tf:map.base", "/point"]
    records = trajudge.records("ape", *save(tmp_path, ref=ROWS), bag, *topics)
    assert [(record["pairs"], record["stats"]["max"]) for record in records] == [(50, 0)] * 7
    assert all(record["rotation_deg"]["max"] < 1e-12 for record in records[:-1])
    assert "rotation_deg" not in records[-1]
    assert len(trajudge.records("traj", bag, "--all_topics", "--ref", "/pose")) == 6


def test_a_chain_is_composed_in_either_direction(trajudge, tmp_path, bag):
    body = Rotation.from_quat(ROWS[:, 4:])
    back = (body * Rotation.from_quat(MOUNT[4:])).inv()
    inverse = np.c_[ROWS[:, 0], -back.apply(ROWS[:, 1:4] + body.apply(MOUNT[1:4])), back.as_quat()]
    [record] = trajudge.records("ape", bag, "/tf:cam.map", *save(tmp_path, e=inverse), "-r", "full")
    assert record["pairs"] == 50
    assert record["stats"]["max"] < 1e-12
    [static] = trajudge.records("traj", bag, "/tf:base.cam")
    assert (static["poses"], static["t_start"], static["pos_start"]) == (1, 0, [0.5, 0, 0.2])


def test_covariances_put_position_first(trajudge, tmp_path, bag):
    truth = ROWS + np.array([0, 1, 2, 3, 0, 0, 0, 0])
    for record in trajudge.records("nees", *save(tmp_path, ref=truth), bag, "/odom", "/amcl"):
        assert record["stats"]["mean"] == pytest.approx(3)


def test_seconds_of_ros1_go_past_2038(trajudge, tmp_path):
    with rosbag1.Writer(tmp_path / "late.bag") as writer:
        store = get_typestore(Stores.ROS1_NOETIC)
        topic = writer.add_connection("/pose", "geometry_msgs/msg/PoseStamped", typestore=store)
        writer.write(topic, 1, struct.pack("<IIII48xd", 0, 3_000_000_000, 0, 0, 1))
    assert trajudge.records("traj", "late.bag", "/pose")[0]["t_start"] == 3e9


def test_other_frames_are_named_unless_they_do_no_harm(trajudge, bag):
    pair = (bag, "/pose", "/tf:base.map")
    assert "is in the frame base and the reference in map" in trajudge("ape", *pair).stderr
    for words in (("ape", *pair, "-a"), ("rpe", *pair), ("ape", bag, "/pose", "/tf:map.base")):
        assert "is in the frame" not in trajudge(*words).stderr


def test_a_bag_with_only_tf_says_how_to_read_it(trajudge, shared):
    assert "/tf:odom.base_link" in trajudge.refusal("traj", shared / "data/eval/ros/tf_example")


def test_refusals_list_what_the_bag_has(trajudge, bag):
    assert "/odom" in trajudge.refusal("ape", bag, "/pose", "/nothing")
    assert "base, cam, map" in trajudge.refusal("ape", bag, "/pose", "/tf:map.nothing")
    assert "/vicon" in trajudge.refusal("ape", bag)
    chosen = ["--topic", "reference=/pose", "--topic", "estimate=/odom"]
    assert trajudge.records("ape", bag, *chosen)[0]["pairs"] == 50
