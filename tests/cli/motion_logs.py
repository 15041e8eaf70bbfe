"""One drive of a mobile robot, written in each format by code that trajudge does not share."""

import json
import math
from typing import NamedTuple

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

EPOCH = 1_700_000_000


class Row(NamedTuple):
    t: float
    x: float
    y: float
    yaw: float
    vx: float
    wz: float
    odom_vx: float
    odom_wz: float


def wagging_drive(seconds=20):
    """At 20 Hz. Each 20 s it drives, then wags from 8 s to 14 s. The robot is 0.15 s late."""
    commands = [
        (0.0, 0.8 * (-1) ** (i // 10)) if 160 <= i % 400 < 280 else (0.3, 0.0)
        for i in range(20 * seconds)
    ]
    x = y = 0.0
    yaw = 3.0
    rows = []
    for i, command in enumerate(commands):
        v, w = commands[max(0, i - 3)]
        rows.append(Row(EPOCH + i / 20, x, y, math.remainder(yaw, math.tau), *command, v, w))
        x, y, yaw = x + v * math.cos(yaw) / 20, y + v * math.sin(yaw) / 20, yaw + w / 20
    return rows


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row._asdict()) + "\n" for row in rows))
    return path


def write_table(path, header, rows, separator=","):
    lines = [header, *(separator.join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines) + "\n")
    return path


def messages_of(row, store, stamped):
    def make(name, *fields):
        return store.types[name.replace("/", "/msg/")](*fields)

    def twist(v, w):
        vectors = (make("geometry_msgs/Vector3", *xyz) for xyz in ((v, 0, 0), (0, 0, w)))
        return make("geometry_msgs/Twist", *vectors)

    sequence = [7] if "seq" in store.types["std_msgs/msg/Header"].__annotations__ else []
    header = make("std_msgs/Header", *sequence, make("builtin_interfaces/Time", 0, 0), "odom1")
    pose = make(
        "geometry_msgs/Pose",
        make("geometry_msgs/Point", row.x, row.y, 0),
        make("geometry_msgs/Quaternion", 0, 0, math.sin(row.yaw / 2), math.cos(row.yaw / 2)),
    )
    odometry = make(
        "nav_msgs/Odometry",
        header,
        "base_link",
        make("geometry_msgs/PoseWithCovariance", pose, np.zeros(36)),
        make("geometry_msgs/TwistWithCovariance", twist(row.odom_vx, row.odom_wz), np.zeros(36)),
    )
    command = twist(row.vx, row.wz)
    if stamped:
        command = make("geometry_msgs/TwistStamped", header, command)
    text, bulk = (make("std_msgs/String", "hello" * times) for times in (1, 1000))
    return {"odometry": odometry, "command": command, "text": text, "bulk": bulk}


def write_bag(path, rows, storage, topics=None, stamped=False):
    """`storage` is mcap, sqlite3, or for ROS 1 none, bz2 or lz4. `topics` maps names to roles."""
    if storage in {"mcap", "sqlite3"}:
        store = get_typestore(Stores.ROS2_JAZZY)
        serialize = store.serialize_cdr
        plugin = rosbag2.StoragePlugin[storage.upper()]
        writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
    else:
        store = get_typestore(Stores.ROS1_NOETIC)
        serialize = store.serialize_ros1
        writer = rosbag1.Writer(path)
        writer.chunk_threshold = 20_000
        if storage != "none":
            writer.set_compression(rosbag1.Writer.CompressionFormat[storage.upper()])
    connections = {}
    with writer:
        for row in rows:
            messages = messages_of(row, store, stamped)
            time = EPOCH * 10**9 + round((row.t - EPOCH) * 1000) * 10**6
            for topic, role in (topics or {"/odom": "odometry", "/cmd_vel": "command"}).items():
                kind = messages[role].__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=store)
                writer.write(connections[topic], time, serialize(messages[role], kind))
    return path
