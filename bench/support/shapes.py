"""Generated inputs for commands.py. Each function fills a folder of its own."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from mcap.reader import make_reader
from mcap.writer import CompressionType, Writer
from numpy.typing import NDArray
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

PROGRAMS = Path(__file__).resolve().parents[2] / "build/bin"
EPOCH = 1_700_000_000


def ring_drive(folder: Path, cycles: int) -> None:
    """drive.mcap and drive.jsonl with eight candidates a cycle, map.osm and route.yaml."""
    subprocess.run([PROGRAMS / "bench_replay", folder, str(cycles), "8"], check=True)
    (folder / "other.yaml").write_text("evaluation:\n  travel_distance:\n    weight: 3\n")


def write_long_road(folder: Path, metres: int) -> None:
    """Two winding lanes in pieces of 50 m, with a node every metre."""
    with (folder / "map.osm").open("w") as osm, (folder / "route.yaml").open("w") as route:
        osm.write("<osm>\n")
        route.write("segments:\n")
        for line in range(3):
            for x in range(metres + 1):
                y = 30 * np.sin(x / 300) + 3.5 * line - 1.75
                osm.write(
                    f"<node id='{3 * x + line + 1}' lat='' lon=''><tag k='local_x' v='{x}'/>"
                    f"<tag k='local_y' v='{y:.4f}'/><tag k='ele' v='0'/></node>\n"
                )
        for start in range(0, metres, 50):
            way, lanelet = 10**6 + start, 2 * 10**6 + start
            for line in range(3):
                nodes = (f"<nd ref='{3 * x + line + 1}'/>" for x in range(start, start + 51))
                osm.write(f"<way id='{way + line}'>{''.join(nodes)}</way>\n")
            for lane in range(2):
                osm.write(
                    f"<relation id='{lanelet + lane}'><tag k='type' v='lanelet'/>"
                    f"<member type='way' role='right' ref='{way + lane}'/>"
                    f"<member type='way' role='left' ref='{way + lane + 1}'/></relation>\n"
                )
            lane_id = f"{{id: {lanelet}}}"
            route.write(f"- preferred_primitive: {lane_id}\n  primitives: [{lane_id}]\n")
        osm.write("</osm>\n")


def long_route(folder: Path) -> None:
    """20 km of road, 2,000 cycles of 1 to 16 candidates with 2 to 160 points, and odometry."""
    write_long_road(folder, 20_000)
    rng = np.random.default_rng(0)

    def along(x: float | NDArray[np.float64]) -> dict[str, Any]:
        return {"x": x, "y": 30 * np.sin(x / 300), "yaw": np.arctan(np.cos(x / 300) / 10)}

    with (folder / "drive.jsonl").open("w") as log:
        for cycle in range(2000):
            start = 10 + 9.5 * cycle
            candidates = []
            for k in range(rng.integers(1, 17)):
                t = np.arange(rng.integers(2, 161)) / 20
                speed = rng.uniform(15, 22)
                columns = {"t": t, "v": 0 * t + speed, **along(start + speed * t)}
                points = {key: values.round(4).tolist() for key, values in columns.items()}
                candidates.append({"id": f"plan {k}", "generator": "DiffusionPlanner_0", **points})
            ego = {**along(start), "v": 19}
            line = {"stamp": cycle / 2, "ego": ego, "objects": [], "candidates": candidates}
            print(json.dumps(line), file=log)
    lines = (folder / "drive.jsonl").read_text().splitlines(keepends=True)
    (folder / "short.jsonl").write_text("".join(lines[:50]))
    t = np.arange(3000) / 50
    rows = np.c_[t, np.transpose(list(along(10 + 15 * t).values()))]
    np.savetxt(folder / "odometry.csv", rows, "%.4f", ",", header="t,x,y,yaw", comments="")


def poses(folder: Path, count: int) -> None:
    """truth.txt and estimate.txt at 200 Hz, filter.txt with covariances, and a saved result."""
    t = np.arange(count) / 200
    path = np.c_[200 * np.sin(t / 30), 150 * np.sin(t / 41), np.sin(t / 9)]
    turns = np.c_[0 * t, 0 * t, np.sin(t / 5), np.cos(t / 5)]
    noise = np.random.default_rng(0).normal(size=path.shape) * 0.002
    np.savetxt(folder / "truth.txt", np.c_[EPOCH + t, path, turns], fmt="%.6f")
    np.savetxt(folder / "estimate.txt", np.c_[EPOCH + t, path + noise, turns], fmt="%.6f")
    covariances = 2 * " 4e-06 0 0 4e-06 0 4e-06"
    text = (folder / "estimate.txt").read_text()
    (folder / "filter.txt").write_text(text.replace("\n", covariances + "\n"))
    save = ["ape", "truth.txt", "estimate.txt", "--silent", "--save_results", "result.zip"]
    subprocess.run([PROGRAMS / "trajudge", *save], cwd=folder, check=True)


def commands(folder: Path, count: int) -> None:
    """log.csv at 50 Hz, with a wag every minute."""
    t = np.arange(count) / 50
    wz = np.where(t % 60 < 6, 0.8 * np.sign(np.sin(6 * t)), 0.05)
    vx = np.where(t % 60 < 6, 0, 0.3)
    yaw = np.cumsum(wz) / 50
    rows = np.c_[t, np.cumsum(vx * np.cos(yaw)) / 50, np.cumsum(vx * np.sin(yaw)) / 50, yaw, vx, wz]
    np.savetxt(folder / "log.csv", rows, "%.5f", ",", header="t,x,y,yaw,vx,wz", comments="")


def write_camera_bag(writer: rosbag1.Writer | rosbag2.Writer) -> None:
    """A minute of VGA grey images at 20 Hz, with odometry and commands at 40 Hz."""
    ros1 = isinstance(writer, rosbag1.Writer)
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)
    serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
    pixels = np.random.default_rng(0).integers(100, 116, 640 * 480, np.uint8)
    connections: dict[str, Any] = {}

    def make(name: str, *fields: object) -> object:
        kind: Any = store.types[name.replace("/", "/msg/")]
        return kind(*fields)

    def geometry(name: str, *fields: object) -> object:
        return make(f"geometry_msgs/{name}", *fields)

    with writer:
        for step in range(2400):
            stamp = EPOCH * 10**9 + step * 25_000_000
            time = make("builtin_interfaces/Time", *divmod(stamp, 10**9))
            header = make("std_msgs/Header", *[0] * ros1, time, "odom")
            twist = geometry("Twist", geometry("Vector3", 0.4, 0, 0), geometry("Vector3", 0, 0, 0))
            place = geometry("Point", step / 100, 0, 0), geometry("Quaternion", 0, 0, 0, 1)
            pose = geometry("PoseWithCovariance", geometry("Pose", *place), np.zeros(36))
            speed = geometry("TwistWithCovariance", twist, np.zeros(36))
            messages = {"/cmd_vel": twist}
            messages["/odom"] = make("nav_msgs/Odometry", header, "base_link", pose, speed)
            if step % 2 == 0:
                image = (header, 480, 640, "mono8", 0, 640, np.roll(pixels, step))
                messages["/camera/image_raw"] = make("sensor_msgs/Image", *image)
            for topic, message in messages.items():
                kind = type(message).__name__.replace("__", "/")
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=store)
                writer.write(connections[topic], stamp, serialize(message, kind))


def copy_mcap(source: Path, target: Path, compression: CompressionType) -> None:
    """With the chunks of rosbag2's recorder, and an index."""
    with source.open("rb") as old, target.open("wb") as new:
        writer = Writer(new, chunk_size=768 * 1024, compression=compression)
        writer.start("ros2")
        channels: dict[str, int] = {}
        for schema, channel, message in make_reader(old).iter_messages():
            if schema and channel.topic not in channels:
                kind = writer.register_schema(schema.name, schema.encoding, schema.data)
                channels[channel.topic] = writer.register_channel(channel.topic, "cdr", kind)
            time = message.log_time
            writer.add_message(channels[channel.topic], time, message.data, time)
        writer.finish()  # type: ignore[no-untyped-call]


def camera_bags(folder: Path) -> None:
    """plain.mcap, zstd.mcap, the folder sqlite3 and ros1.bag."""
    write_camera_bag(rosbag1.Writer(folder / "ros1.bag"))
    for name in ("sqlite3", "mcap"):
        plugin = rosbag2.StoragePlugin[name.upper()]
        write_camera_bag(rosbag2.Writer(folder / name, version=9, storage_plugin=plugin))
    (source,) = folder.glob("mcap/*.mcap")
    copy_mcap(source, folder / "plain.mcap", CompressionType.NONE)
    copy_mcap(source, folder / "zstd.mcap", CompressionType.ZSTD)
    source.unlink()
