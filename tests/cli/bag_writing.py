"""Writes bags with rosbags, mcap and sqlite3, which share no code with trajudge."""

import functools
import math
import sqlite3
from contextlib import closing
from typing import NamedTuple

import numpy as np
from mcap.writer import Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

PLANNING = "autoware_internal_planning_msgs/msg/"
VALIDATOR = "autoware_trajectory_validator/msg/"
CANDIDATES = "/planning/candidates"
REPORTS = "/planning/reports"
ODOMETRY = "/localization/kinematic_state"
SECOND = 10**9

TIME = "builtin_interfaces/Time"
UUID = "unique_identifier_msgs/UUID"
POINT_FLOATS = [
    "longitudinal_velocity_mps",
    "lateral_velocity_mps",
    "acceleration_mps2",
    "heading_rate_rps",
    "front_wheel_angle_rad",
    "rear_wheel_angle_rad",
]


class Message(NamedTuple):
    topic: str
    type: str
    definition: str
    time: int
    data: bytes


@functools.cache
def type_store(old_layout, old_levels):
    turn = "" if old_layout else "autoware_vehicle_msgs/TurnIndicatorsCommand turn"
    risk = "RiskLevel risk" if old_levels is None else f"{old_levels}uint8 level"
    texts = {
        "autoware_vehicle_msgs/msg/TurnIndicatorsCommand": f"{TIME} stamp;uint8 command",
        "autoware_planning_msgs/msg/TrajectoryPoint": "builtin_interfaces/Duration time_from_start;"
        "geometry_msgs/Pose pose;" + ";".join(f"float32 {name}" for name in POINT_FLOATS),
        PLANNING + "GeneratorInfo": f"{UUID} generator_id;std_msgs/String generator_name",
        PLANNING + "CandidateTrajectory": f"std_msgs/Header header;{UUID} generator_id;"
        f"autoware_planning_msgs/TrajectoryPoint[] points;{turn}",
        PLANNING + "CandidateTrajectories": "CandidateTrajectory[] candidate_trajectories;"
        "GeneratorInfo[] generator_info",
        VALIDATOR + "RiskLevel": "uint8 level",
        VALIDATOR + "MetricReport": "string validator_name;string validator_category;"
        "string metric_name;float64 metric_value;RiskLevel risk",
        VALIDATOR + "ValidationReport": f"{TIME} trajectory_stamp;{UUID} generator_id;"
        f"string generator_name;{risk};MetricReport[] metrics",
        VALIDATOR + "ValidationReportArray": "ValidationReport[] reports",
    }
    store = get_typestore(Stores.ROS2_JAZZY)
    for name, text in texts.items():
        store.register(get_types_from_msg(text.replace(";", "\n"), name))
    return store


class Autoware:
    """Makes messages. Times are in nanoseconds, and generators are small numbers."""

    def __init__(self, old_layout=False, old_levels=None, little_endian=True):
        self.store = type_store(old_layout, old_levels)
        self.old_layout = old_layout
        self.old_levels = old_levels is not None
        self.little_endian = little_endian

    def make(self, name, *fields):
        return self.store.types[name if "/msg/" in name else name.replace("/", "/msg/")](*fields)

    def message(self, topic, time, value):
        name = value.__msgtype__
        data = bytes(self.store.serialize_cdr(value, name, little_endian=self.little_endian))
        return Message(topic, name, self.store.generate_msgdef(name, 2)[0], time, data)

    def time(self, time, name=TIME):
        return self.make(name, *divmod(time, SECOND))

    def uuid(self, generator):
        return self.make(UUID, np.full(16, generator, np.uint8))

    def pose(self, x, y, yaw):
        """On a slope, with a quaternion that is not normalised."""
        sin, cos = math.sin(yaw / 2), math.cos(yaw / 2)
        orientation = self.make("geometry_msgs/Quaternion", -0.1 * sin, 0.1 * cos, sin, cos)
        position = self.make("geometry_msgs/Point", x, y, 7.5)
        return self.make("geometry_msgs/Pose", position, orientation)

    def candidate(self, stamp, generator, count, frame):
        speed, bend = 4.0 + generator, 0.01 * generator
        points = [
            self.make(
                "autoware_planning_msgs/TrajectoryPoint",
                self.time(i * SECOND // 2, "builtin_interfaces/Duration"),
                self.pose(speed * i / 2, bend * i * i, bend * i),
                *(speed, 0.0, 0.25, 0.5, 0.75, 1.25),
            )
            for i in range(count)
        ]
        header = self.make("std_msgs/Header", self.time(stamp), frame)
        fields = [header, self.uuid(generator), points]
        if not self.old_layout:
            turn = "autoware_vehicle_msgs/TurnIndicatorsCommand"
            fields.append(self.make(turn, self.time(stamp * (generator % 2)), generator % 4))
        return self.make(PLANNING + "CandidateTrajectory", *fields)

    def candidates(self, time, plans, topic=CANDIDATES, count=8, frame="map"):
        """`plans` holds the stamp and generator of each candidate."""
        candidates = [self.candidate(*plan, count, frame) for plan in plans]
        names = [
            self.make(
                PLANNING + "GeneratorInfo",
                self.uuid(generator),
                self.make("std_msgs/String", f"DiffusionPlanner_{generator}"),
            )
            for generator in sorted({generator for _, generator in plans})
        ]
        value = self.make(PLANNING + "CandidateTrajectories", candidates, names)
        return self.message(topic, time, value)

    def report(self, stamp, generator, level):
        risk = self.make(VALIDATOR + "RiskLevel", level)
        metrics = [self.make(VALIDATOR + "MetricReport", "v" * generator, "", "m", 1.5, risk)] * 2
        fields = (self.time(stamp), self.uuid(generator), "", level if self.old_levels else risk)
        return self.make(VALIDATOR + "ValidationReport", *fields, metrics)

    def reports(self, time, graded, topic=REPORTS):
        """`graded` holds the stamp, generator and level of each report."""
        reports = [self.report(*report) for report in graded]
        return self.message(topic, time, self.make(VALIDATOR + "ValidationReportArray", reports))

    def odometry(self, time, x=0.0, topic=ODOMETRY, frame="map"):
        vector = self.make("geometry_msgs/Vector3", 5.0, 0.0, 0.0)
        twist = self.make("geometry_msgs/Twist", vector, vector)
        value = self.make(
            "nav_msgs/Odometry",
            self.make("std_msgs/Header", self.time(time), frame),
            "base_link",
            self.make("geometry_msgs/PoseWithCovariance", self.pose(x, 0.0, 0.0), np.zeros(36)),
            self.make("geometry_msgs/TwistWithCovariance", twist, np.zeros(36)),
        )
        return self.message(topic, time, value)

    def drive(self, cycles=12):
        messages = []
        for cycle in range(cycles):
            time = 100 * SECOND + cycle * SECOND // 10
            plans = [(time, generator) for generator in range(1, 2 + cycle % 3)]
            messages += [
                self.odometry(time, x=cycle / 4),
                self.candidates(time + 1000, plans),
                self.reports(time + 2000, [(*plan, (cycle + plan[1]) % 2) for plan in plans[::-1]]),
            ]
        return messages


def write_mcap(path, messages, definitions=True, **options):
    """`options` are those of mcap's Writer."""
    with path.open("wb") as stream:
        writer = Writer(stream, **options)
        writer.start("ros2")
        channels = {}
        for topic, type_name, definition, time, data in messages:
            if topic not in channels:
                text = definition.encode() if definitions else b""
                schema = writer.register_schema(type_name, "ros2msg" if definitions else "", text)
                channels[topic] = writer.register_channel(topic, "cdr", schema)
            writer.add_message(channels[topic], time, data, time)
        writer.finish()
    return path


def fill_sqlite(database, messages):
    """The first schema: no version, no definitions."""
    database.executescript(
        "CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);"
        "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data);"
        "CREATE INDEX timestamp_idx ON messages (timestamp ASC);"
    )
    topics = list(dict.fromkeys((message.topic, message.type) for message in messages))
    database.executemany("INSERT INTO topics VALUES (NULL, ?, ?, 'cdr')", topics)
    rows = [(topics.index((m.topic, m.type)) + 1, m.time, m.data) for m in messages]
    database.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?)", rows)
    database.commit()


def write_sqlite(path, messages):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA synchronous = OFF")
        fill_sqlite(database, messages)
    return path
