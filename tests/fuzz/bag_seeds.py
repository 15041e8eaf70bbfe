"""Small bags and messages. Most have no checksum and no compression, which would stop a fuzzer."""

import sqlite3
import struct
from contextlib import closing

import zstandard
from bag_writing import SECOND, Autoware, Message, fill_sqlite, write_mcap
from file_seeds import osm
from mcap.writer import CompressionType, IndexType
from motion_logs import messages_of, wagging_drive, write_bag
from test_evaluate_bags import messages as pose_messages

AUTOWARE = Autoware()
NOW = 100 * SECOND
METADATA = """rosbag2_bagfile_information:
  version: 9
  relative_file_paths: [drive_0.mcap, drive_1.mcap.zstd]
"""


def cycle(maker=AUTOWARE):
    plans = [(NOW, 1), (NOW, 2)]
    return [
        maker.odometry(NOW, topic="/odom"),
        maker.candidates(NOW + 1, plans, "/candidates", count=2),
        maker.reports(NOW + 2, [(*plan, 1) for plan in plans], "/reports"),
    ]


def bags(folder):
    def mcap(messages, compression=CompressionType.NONE, **options):
        options = {"enable_crcs": False, "chunk_size": 900, **options}
        path = write_mcap(folder / "bag", messages, False, compression=compression, **options)
        return path.read_bytes()

    for compression in CompressionType:
        yield mcap(cycle(), compression)
        yield mcap(cycle(), compression, index_types=IndexType.NONE)[:-400]
    yield mcap(cycle(), use_chunking=False)
    yield mcap(cycle(), enable_crcs=True)
    yield mcap([message._replace(data=zstandard.compress(message.data)) for message in cycle()])
    yield [METADATA, mcap(cycle()[:2]), zstandard.compress(mcap(cycle()[1:]))]
    for storage in ("none", "bz2", "lz4"):
        data = write_bag(folder / f"{storage}.bag", wagging_drive()[:2], storage).read_bytes()
        yield data
        yield data[: data.rindex(b"op=\x05") + 2500]


def databases(folder):
    definitions = (
        "CREATE TABLE message_definitions(topic_type, encoding, encoded_message_definition);"
        "INSERT INTO message_definitions VALUES ('nav_msgs/msg/Odometry', 'ros2msg', 'Header h');"
    )
    for journal in ("DELETE", "WAL"):
        path = folder / journal
        with closing(sqlite3.connect(path)) as database:
            database.executescript(
                f"PRAGMA page_size = 512; PRAGMA journal_mode = {journal}; {definitions}"
            )
            fill_sqlite(database, cycle() * 2)
            yield [file.read_bytes() for file in (path, folder / f"{journal}-wal") if file.exists()]
        yield path.read_bytes()[:-700]


class Cdr:
    """Lays out the messages for which there is no definition at hand."""

    def __init__(self):
        self.body = b""

    def add(self, layout, *values):
        for letter, value in zip(layout, values, strict=True):
            if letter == "s":
                self.add("I", len(value) + 1).body += value.encode() + b"\0"
            else:
                self.body += bytes(-len(self.body) % struct.calcsize(letter))
                self.body += struct.pack("<" + letter, value)
        return self

    def numbers(self, *values):
        return self.add("d" * len(values), *values)

    def pose(self, x):
        return self.numbers(x, 2, 0, 0, 0, 0, 1)

    def message(self, topic):
        return Message(topic, "", "", NOW, b"\0\1\0\0" + self.body)


def route():
    cdr = Cdr().add("iIs", 100, 0, "map").pose(1).pose(19).add("I", 2)
    for lane in (1, 2):
        cdr.add("qsIqs", lane, "lane", 1, lane, "lane")
    return cdr.message("/route")


def objects(shape):
    cdr = Cdr().add("iIsI" + "I" * 4 + "fIBf", 100, 0, "map", 1, 1, 2, 3, 4, 1, 1, 1, 1)
    cdr.pose(8).numbers(*[0] * 36, 3, *[0] * 83).add("II", 1, 2).pose(8).pose(9)
    cdr.add("iIfBI" + "f" * 9, 1, 0, 1, shape, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0)
    return cdr.numbers(4, 2, 1).message("/objects")


def messages(_):
    def parts(*listed):
        return [message.topic.encode() + b"\n" + message.data for message in listed]

    store = AUTOWARE.store
    for maker in (AUTOWARE, Autoware(old_layout=True, little_endian=False)):
        yield parts(*cycle(maker))
    old = cycle(Autoware(old_levels="uint8 OK=0;uint8 WARN=1;"))
    yield ["definition\n" + old[2].definition, *parts(*old)]
    for shape in range(3):
        yield parts(objects(shape), cycle()[1])
    yield ["map\n" + osm(), *parts(route(), cycle()[1])]
    for topic, stamped in (("/cmd_vel", False), ("/cmd_vel_nav", True)):
        yield parts(
            AUTOWARE.message(topic, 0, messages_of(wagging_drive()[0], store, stamped)["command"])
        )
    by_topic = {}
    for _, (topic, time, value) in zip(range(22), pose_messages(store, False), strict=False):
        by_topic.setdefault(topic.removesuffix("_static"), []).append(
            AUTOWARE.message(topic, time, value)
        )
    for listed in by_topic.values():
        yield parts(*listed)
