"""Small files that ask for far too much. Each maker writes "bomb" and returns the arguments."""

import bz2
import io
import sqlite3
import struct
import zipfile
import zlib
from contextlib import closing

import lz4.frame
import numpy as np
import zstandard
from bag_writing import SECOND, Autoware, Message, write_mcap, write_sqlite
from maps import write_map

MIB = 1 << 20
MCAP_MAGIC = b"\x89MCAP0\r\n"
BOMBS = {}


def bomb(cause):
    """Registers a maker with words that its refusal must have."""
    return lambda maker: BOMBS.setdefault(maker.__name__, (maker, cause))[0]


def inspected(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return ["inspect", path]


def sparse(path, start, size):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    return path


def sized(data):
    return struct.pack("<I", len(data)) + data


def ranked_chunk(path, compression, content, claimed):
    """An MCAP file of one chunk, with a footer but no summary."""

    def record(op, data):
        return struct.pack("<BQ", op, len(data)) + data

    header = struct.pack("<QQQI", 0, 0, claimed, 0) + sized(compression)
    chunk = record(6, header + struct.pack("<Q", len(content)) + content)
    path.write_bytes(MCAP_MAGIC + chunk + record(2, bytes(20)) + MCAP_MAGIC)
    return ["rank", path]


def ranked_message(path, data):
    return ["rank", write_mcap(path, [Autoware().candidates(0, [])._replace(data=data)])]


def zeros_in_zstd(start, mebibytes):
    return zstandard.compress(start) + zstandard.compress(bytes(MIB)) * mebibytes


@bomb("times its size")
def zstd_chunk(path):
    start = struct.pack("<BQ", 0x80, 2000 * MIB)
    return ranked_chunk(path, b"zstd", zeros_in_zstd(start, 2000), 9 + 2000 * MIB)


@bomb("claims")
def lz4_chunk_that_understates_its_size(path):
    start = lz4.frame.compress(struct.pack("<BQ", 0x80, 3000 * MIB))
    return ranked_chunk(path, b"lz4", start + lz4.frame.compress(bytes(MIB)) * 3000, MIB)


@bomb("limit of 2048 MiB")
def chunk_that_overstates_its_size(path):
    return ranked_chunk(path, b"zstd", zstandard.compress(b""), 1 << 60)


@bomb("times its size")
def zstd_file(path):
    path.write_bytes(zeros_in_zstd(MCAP_MAGIC + bytes(8), 50_000))
    return ["rank", path]


@bomb("limit of 128 MiB")
def zstd_message(path):
    return ranked_message(path, zeros_in_zstd(b"\0\1\0\0", 5000))


@bomb("limit of 128 MiB")
def long_message(path):
    return ranked_message(path, bytes(129 * MIB))


@bomb("claims more entries")
def false_length_of_a_list(path):
    return ranked_message(path, b"\0\1\0\0" + b"\xff" * 40)


@bomb("limit of 100000 entries")
def millions_of_candidates(path):
    return ranked_message(path, b"\0\1\0\0" + struct.pack("<I", 2_000_000) + bytes(90 * MIB))


@bomb("limit of 1024 bytes")
def long_name_of_a_generator(path):
    return ranked_message(
        path, b"\0\1\0\0" + struct.pack("<II16x", 0, 1) + sized(b"a" * MIB + b"\0")
    )


def ros1_chunk(path, claimed):
    def start(length, **fields):
        header = b"".join(sized(name.encode() + b"=" + value) for name, value in fields.items())
        return sized(header) + struct.pack("<I", length)

    content = bz2.compress(start(2000 * MIB, op=b"\4") + bytes(8 * MIB))
    chunk = start(len(content), op=b"\5", compression=b"bz2", size=struct.pack("<I", claimed))
    header_size = len(start(0, op=b"\3", index_pos=bytes(8), chunk_count=bytes(4)))
    end = struct.pack("<Q", 13 + header_size + len(chunk + content))
    header = start(0, op=b"\3", index_pos=end, chunk_count=b"\1\0\0\0")
    path.write_bytes(b"#ROSBAG V2.0\n" + header + chunk + content)
    return ["oscillation", path]


@bomb("times its size")
def bz2_chunk(path):
    return ros1_chunk(path, 2001 * MIB)


@bomb("holds more than it states")
def bz2_chunk_that_understates_its_size(path):
    return ros1_chunk(path, MIB)


def altered_database(path, script):
    with closing(sqlite3.connect(write_sqlite(path, Autoware().drive(1)))) as database:
        database.executescript(script)
    return ["rank", path]


ROWS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n {}) SELECT {} FROM n;"


@bomb("cannot be read as a bag")
def endless_view(path):
    rows = ROWS.format("", "i AS rowid, 1 AS topic_id, i AS timestamp, '' AS data")
    return altered_database(path, f"DROP TABLE messages; CREATE VIEW messages AS {rows}")


@bomb("computed column")
def computed_messages(path):
    return altered_database(
        path,
        "ALTER TABLE messages DROP data; ALTER TABLE messages ADD data AS (zeroblob(1e8));"
        f"INSERT INTO messages {ROWS.format('LIMIT 9999', 'NULL, 2, i')}",
    )


@bomb("limit of 32 MiB")
def one_definition_for_many_topics(path):
    return altered_database(
        path,
        "CREATE TABLE message_definitions AS SELECT 1 AS topic_type, 'ros2msg' AS encoding,"
        "zeroblob(1e6) AS encoded_message_definition;"
        f"INSERT INTO topics {ROWS.format('LIMIT 9999', 'NULL, i, 1, 1')}",
    )


@bomb("too long")
def two_transforms_days_apart(path):
    def transform(seconds):
        frames = sized(b"map\0") + sized(b"cam\0") + bytes(4)
        data = b"\0\1\0\0" + struct.pack("<III", 1, seconds, 0) + frames + struct.pack("<48xd", 1)
        return Message("/tf", "tf2_msgs/msg/TFMessage", "", seconds * SECOND, data)

    return ["traj", write_mcap(path, [transform(0), transform(999_000)]), "/tf:map.cam"]


def zipped(path, name, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("stats.json", "{}")
        archive.writestr(name, content)
    return path


def array(shape, kind="<f8", data=b""):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": kind, "fortran_order": False, "shape": shape}
    )
    return header.getvalue() + data


@bomb("unpacks to more than")
def zip_of_zeros(path):
    return ["smooth", zipped(path, "q.npy", bytes(250 * MIB))]


@bomb("16 MiB")
def zipped_settings(path):
    return ["res", zipped(path, "info.json", b" " * 20 * MIB)]


@bomb("8 or 16 bits")
def zipped_bytes_that_would_become_doubles(path):
    return ["smooth", zipped(path, "q.npy", array((25 * MIB, 4), "|u1", bytes(100 * MIB)))]


@bomb("limit of 10000")
def millions_of_columns_in_an_array(path):
    return ["smooth", zipped(path, "q.npy", array((2, 4 * MIB), "|u1", bytes(8 * MIB)))]


@bomb("cut short")
def false_shape(path):
    path.write_bytes(array((1 << 40, 3)))
    return ["smooth", path]


def map_of(path, image):
    write_map(path.parent, ["#"], image=path.name)
    path.write_bytes(image)
    return ["inspect", "map.yaml"]


def png(side, depth, colour, **chunks):
    chunks = {"IHDR": struct.pack(">IIBBBBB", side, side, depth, colour, 0, 0, 0), **chunks}
    typed = [name[:4].encode() + content for name, content in chunks.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in typed
    )


@bomb("a map may have")
def png_of_too_many_pixels(path):
    return map_of(path, png(60_000, 8, 0, IDAT=zlib.compress(bytes(MIB))))


@bomb("limit of 512 MiB")
def png_of_deep_pixels(path):
    return map_of(path, png(16_000, 16, 6, IDAT=zlib.compress(bytes(2 * MIB), 0)))


@bomb("cut off")
def png_of_compressed_text(path):
    text = b"note\0\0" + zlib.compress(bytes(7 * MIB))
    return map_of(path, png(9, 8, 0, **{f"zTXt{i}": text for i in range(900)}))


@bomb("cut off")
def png_that_overstates_its_size(path):
    return map_of(path, png(16_000, 8, 0, IDAT=zlib.compress(bytes(99))))


@bomb("cut off")
def pgm_that_overstates_its_size(path):
    return map_of(path, b"P6 16000 16000 65535\n123")


@bomb("is no file")
def endless_image(path):
    write_map(path.parent, ["#"], image="/dev/zero")
    return ["inspect", "map.yaml"]


def settings(path, text):
    path.write_text(text)
    return ["demo", "--params", path]


@bomb("aliases expanded")
def yaml_aliases(path):
    levels = "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(30))
    return settings(path, "a0: &a0 [1]\n" + levels)


@bomb("64 levels")
def yaml_nesting(path):
    return settings(path, "a: " + "[" * 5 * MIB)


@bomb("%TAG directives")
def yaml_directives(path):
    return settings(path, "".join(f"%TAG !t{i}! x\n" for i in range(200_000)) + "---\na: 1")


@bomb("16 MiB")
def yaml_size(path):
    return ["demo", "--params", sparse(path, b"a: 1", 17 * MIB)]


@bomb("expected")
def json_nesting(path):
    path.write_text('{"candidates": ' + "[" * MIB + "]" * MIB + "}\n")
    return ["rank", path]


@bomb("256 MiB")
def json_line(path):
    return ["rank", sparse(path, b'{"candidates": [' + b" " * MIB, 4096 * MIB)]


@bomb("16 MiB")
def table_line(path):
    return ["traj", sparse(path, b"1 " * MIB, 4096 * MIB)]


@bomb("limit of 10000")
def millions_of_columns_in_a_table(path):
    path.write_text(("1," * 7 * MIB + "1\n") * 2)
    return ["smooth", path]


@bomb("no rows")
def table_of_blank_lines(path):
    path.write_text("\n" * 40 * MIB)
    return ["traj", path]


@bomb("256 levels")
def xml_nesting(path):
    return inspected(path, "<osm>" + "<a>" * MIB + "</a>" * MIB + "</osm>")


@bomb("XML entities")
def xml_entities(path):
    levels = "".join(f"<!ENTITY a{i + 1} '{f'&a{i};' * 9}'>" for i in range(30))
    path.write_text(f"<!DOCTYPE robot [<!ENTITY a0 'a'>{levels}]><robot name='&a30;'/>")
    return ["smooth", path, "--urdf", path]


@bomb("2048 MiB")
def xml_size(path):
    return ["simulate", sparse(path, b"<commonRoad>", 2049 * MIB)]


def lanelets(count, length, nodes):
    """All on one way, which has `nodes` nodes."""
    text = "<osm>"
    for node, x in ((1, 0), (2, length)):
        text += f"<node id='{node}'><tag k='local_x' v='{x}'/><tag k='local_y' v='0'/></node>"
    text += "<way id='1'>" + "<nd ref='1'/>" * (nodes - 1) + "<nd ref='2'/></way>"
    members = "<member role='left' ref='1'/><member role='right' ref='1'/>"
    for lane in range(count):
        text += f"<relation id='{lane}'>{members}<tag k='type' v='lanelet'/></relation>"
    return text + "</osm>"


@bomb("for each node")
def one_long_way_for_all_lanelets(path):
    return inspected(path, lanelets(9999, 9, 99_999))


@bomb("centerline has more")
def route_round_the_world(path):
    path.write_text(lanelets(9999, 49_000, 2))
    segments = "".join(f"- preferred_primitive: {{id: {lane}}}\n" for lane in range(9999))
    path.with_name("route.yaml").write_text("segments:\n" + segments)
    path.with_name("log").write_text('{"candidates": []}\n')
    return ["rank", "log", "--map", path, "--route", "route.yaml"]


@bomb("100 parts")
def moving_shape_of_many_parts(path):
    point = "<point><x>0</x><y>0</y></point>"
    state = f"<position>{point}</position><orientation><exact>0</exact></orientation>"
    state += "<time><exact>{}</exact></time>"
    states = "".join(f"<state>{state.format(step)}</state>" for step in range(1, 9999))
    path.write_text(
        "<commonRoad commonRoadVersion='2020a' timeStepSize='1'><lanelet>"
        f"<leftBound>{point * 2}</leftBound><rightBound>{point * 2}</rightBound></lanelet>"
        f"<dynamicObstacle><shape>{'<circle><radius>1</radius></circle>' * 9999}</shape>"
        f"<initialState>{state.format(0)}</initialState><trajectory>{states}</trajectory>"
        "</dynamicObstacle></commonRoad>"
    )
    return ["simulate", path]
