"""Containers: every way of storing the same messages gives the same result."""

import json
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
import zstandard
from bag_writing import Autoware, Message, fill_sqlite, write_mcap, write_sqlite
from mcap.writer import CompressionType, IndexType, Writer
from rosbags import rosbag2

QUALITY = (
    *("--set", "evaluation.enable=true"),
    *("--set", "evaluation.lateral_deviation.enable=false"),
)
PLAIN = {"compression": CompressionType.NONE}
NO_SUMMARY = {
    "index_types": IndexType.NONE,
    "repeat_channels": False,
    "repeat_schemas": False,
    "use_statistics": False,
    "use_summary_offsets": False,
}
WRITERS = {
    "plain": lambda path, messages: write_mcap(path, messages, chunk_size=8000, **PLAIN),
    "zstd": lambda path, messages: write_mcap(path, messages, chunk_size=8000),
    "lz4": lambda path, messages: write_mcap(
        path, messages, chunk_size=8000, compression=CompressionType.LZ4
    ),
    "unchunked": lambda path, messages: write_mcap(path, messages, use_chunking=False),
    "sqlite": write_sqlite,
}


@pytest.fixture(scope="module")
def drive():
    return Autoware().drive()


@pytest.fixture
def expected(trajudge, tmp_path_factory, drive):
    bag = write_mcap(tmp_path_factory.mktemp("reference") / "bag", drive, **PLAIN)
    records = trajudge.records("rank", bag, *QUALITY)
    assert [len(record["candidates"]) for record in records] == [1, 2, 3] * 4
    assert all(record["candidates"][0]["metrics"] for record in records)
    return records


def attempt(trajudge, bag):
    command = trajudge.command("rank", bag, "--json", *QUALITY)
    return subprocess.run(
        command, cwd=trajudge.folder, capture_output=True, timeout=20, check=False
    )


@pytest.mark.parametrize("name", ["bag_mcap", "bag_sqlite3"])
def test_reference_bags_give_the_result_of_their_twin(trajudge, shared, name):
    case = shared / "cases/ranker/map_route"
    options = ("--params", case / "params.yaml")
    road = ("--map", shared / "data/autoware/maps/latlon_only.osm")
    records = trajudge.records("rank", case / name, *road, *options)
    twins = trajudge.records("rank", case / "input.jsonl", *options)
    for record, twin in zip(records, twins, strict=True):
        for key in ("stamp", "status", "best_index"):
            assert record[key] == twin[key]
        for got, wanted in zip(record["candidates"], twin["candidates"], strict=True):
            assert (got["generator"], got["risk"]) == (wanted["generator"], wanted["risk"])
            assert got["score"] == pytest.approx(wanted["score"], abs=5e-5)
            assert got["metrics"] == pytest.approx(wanted["metrics"], abs=2e-4)


@pytest.mark.parametrize("compression", list(CompressionType))
@pytest.mark.parametrize(
    "options",
    [
        {"chunk_size": 1},
        {"use_chunking": False},
        {"use_statistics": False},
        {"repeat_schemas": False},
        {"index_types": IndexType.CHUNK, "chunk_size": 5000},
        {"enable_crcs": False, "definitions": False},
        NO_SUMMARY,
    ],
)
def test_mcap_options(trajudge, tmp_path, drive, expected, compression, options):
    bag = write_mcap(tmp_path / "any.name", drive, compression=compression, **options)
    assert trajudge.records("rank", bag, *QUALITY) == expected


@pytest.mark.parametrize("storage", WRITERS)
def test_messages_out_of_order_among_images(trajudge, tmp_path, drive, expected, storage):
    sizes = [10, 200_000, 700_000, 17 << 20]
    images = [Message("/camera", "sensor_msgs/msg/Image", "", size, bytes(size)) for size in sizes]
    messages = random.Random(1).sample(drive + images, len(drive + images))
    bag = WRITERS[storage](tmp_path / "bag", messages)
    assert trajudge.records("rank", bag, *QUALITY) == expected


@pytest.mark.parametrize("old_layout", [False, True])
@pytest.mark.parametrize("little_endian", [False, True])
def test_layouts_without_definitions(trajudge, tmp_path, expected, old_layout, little_endian):
    messages = Autoware(old_layout=old_layout, little_endian=little_endian).drive()
    padded = [m._replace(data=m.data + b"\xaa" * (-len(m.data) % 4)) for m in messages]
    assert trajudge.records("rank", write_sqlite(tmp_path / "bag", padded), *QUALITY) == expected


@pytest.mark.parametrize("storage", list(rosbag2.StoragePlugin))
@pytest.mark.parametrize("mode", ["NONE", "FILE", "MESSAGE"])
def test_rosbag2_folders(trajudge, tmp_path, drive, expected, storage, mode):
    folder = tmp_path / "drive"
    writer = rosbag2.Writer(folder, version=9, storage_plugin=storage)
    writer.set_compression(rosbag2.CompressionMode[mode], rosbag2.CompressionFormat.ZSTD)
    with writer:
        store = Autoware().store
        topics = {m.topic: writer.add_connection(*m[:2], typestore=store) for m in drive[:3]}
        for message in drive:
            writer.write(topics[message.topic], message.time, message.data)
    assert trajudge.records("rank", folder, *QUALITY) == expected
    (folder / "metadata.yaml").unlink()
    assert trajudge.records("rank", folder, *QUALITY) == expected
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize("storage", ["plain", "sqlite"])
def test_parts_of_one_log_time_follow_their_numbers(trajudge, tmp_path, storage):
    (tmp_path / "drive").mkdir()
    for part in range(12):
        message = Autoware().candidates(5, [(part * 10**9, 1)])
        WRITERS[storage](tmp_path / f"drive/drive_{part}.db3", [message])
    assert [record["stamp"] for record in trajudge.records("rank", "drive")] == list(range(12))


def test_write_ahead_log_is_read_and_nothing_is_touched(trajudge, tmp_path, drive, expected):
    killed = tmp_path / "killed"
    killed.mkdir()
    with closing(sqlite3.connect(tmp_path / "live.db3")) as database:
        database.execute("PRAGMA journal_mode = WAL")
        fill_sqlite(database, drive)
        for name in ("live.db3", "live.db3-wal"):
            shutil.copy(tmp_path / name, killed)
    before = {path: path.read_bytes() for path in tmp_path.rglob("live*")}
    assert trajudge.records("rank", killed, *QUALITY) == expected
    assert trajudge.records("rank", "live.db3", *QUALITY) == expected
    assert {path: path.read_bytes() for path in tmp_path.rglob("live*")} == before


@pytest.mark.parametrize("storage", WRITERS)
def test_a_cut_gives_whole_cycles_and_a_warning(trajudge, tmp_path, drive, expected, storage):
    whole = WRITERS[storage](tmp_path / "whole", drive).read_bytes()
    counts = []
    for size in range(16, len(whole), len(whole) // 60):
        (tmp_path / "cut").write_bytes(whole[:size])
        process = attempt(trajudge, "cut")
        records = [json.loads(line) for line in process.stdout.splitlines()]
        if len(records) == 1 and records != expected[:1]:
            # Cut before the reports' topic was declared: nothing shows that there were any.
            assert b"/planning/reports" not in whole[:size]
            continue
        assert records == expected[: len(records)]
        assert process.returncode == (0 if records else 2)
        assert b"cut off" in process.stderr or records == expected
        counts.append(len(records))
    assert counts == sorted(counts)
    assert len(set(counts)) > 4
    # A sqlite3 page is lost as a whole, and the last one holds parts of two cycles.
    assert counts[-1] >= len(expected) - (2 if storage == "sqlite" else 1)


def test_a_cut_that_takes_the_upper_pages_of_a_sqlite_table(trajudge, tmp_path):
    message = Autoware().candidates(0, [(0, 1)], count=80)
    bag = write_sqlite(tmp_path / "bag", [message._replace(time=i) for i in range(1000)])
    whole = trajudge.records("rank", bag)
    bag.write_bytes(bag.read_bytes()[: bag.stat().st_size // 10])
    records = trajudge.records("rank", bag)
    assert len(records) >= 98
    assert records == whole[: len(records)]


@pytest.mark.parametrize("storage", WRITERS)
def test_corruption_never_crashes(trajudge, tmp_path, drive, storage):
    whole = WRITERS[storage](tmp_path / "whole", drive[:9]).read_bytes()
    seeded = random.Random(storage)
    statuses = set()
    for _ in range(80):
        data = bytearray(whole)
        for _ in range(seeded.choice([1, 4, 30])):
            at = seeded.randrange(16, len(data) - 8)
            junk = seeded.choice([b"\xff" * 8, b"\xff\xff\xff\x7f", bytes(4), seeded.randbytes(1)])
            data[at : at + len(junk)] = junk
        (tmp_path / "bad").write_bytes(data)
        process = attempt(trajudge, "bad")
        assert process.returncode == 0 or b"error: bad: " in process.stderr, process.stderr
        statuses.add(process.returncode)
    assert statuses == {0, 2}


def test_compressed_data_that_is_no_bag_is_refused(trajudge, tmp_path):
    (tmp_path / "bag").write_bytes(zstandard.compress(bytes(1 << 20)))
    assert "not a bag" in trajudge.refusal("rank", "bag")


@pytest.mark.parametrize("options", [{"chunk_size": 5000}, {"use_chunking": False}, NO_SUMMARY])
def test_mcap_records_and_channels_of_other_kinds(trajudge, tmp_path, drive, expected, options):
    """Attachments, metadata, channels without a schema, and a channel for each message."""
    with (tmp_path / "bag").open("wb") as stream:
        writer = Writer(stream, **options)
        writer.start()
        notes = writer.register_channel("/notes", "json", 0)
        for topic, type_name, definition, time, data in drive:
            writer.add_attachment(time, time, "robot.urdf", "text/xml", b"<robot/>")
            writer.add_metadata("rosbag2", {"serialized_metadata": "version: 9"})
            writer.add_message(notes, time, b"{}", time)
            schema = writer.register_schema(type_name, "ros2msg", definition.encode())
            channel = writer.register_channel(topic, "cdr", schema, {"offered_qos_profiles": ""})
            writer.add_message(channel, time, data, 0)
        writer.finish()
    assert trajudge.records("rank", "bag", *QUALITY) == expected


def test_messages_of_a_deleted_topic_are_passed_over(trajudge, tmp_path, drive, expected):
    image = Message("/camera", "sensor_msgs/msg/Image", "", 0, bytes(9))
    bag = write_sqlite(tmp_path / "bag", [*drive[:9], image, *drive[9:]])
    with closing(sqlite3.connect(bag)) as database:
        database.executescript("DELETE FROM topics WHERE name = '/camera'")
    assert trajudge.records("rank", bag, *QUALITY) == expected
    assert "cut off" not in trajudge("rank", bag).stderr


def test_metadata_may_list_files_in_a_subfolder(trajudge, tmp_path, drive, expected):
    (tmp_path / "drive/parts").mkdir(parents=True)
    write_mcap(tmp_path / "drive/parts/a.mcap", drive)
    listing = "rosbag2_bagfile_information: {relative_file_paths: [parts/a.mcap]}"
    (tmp_path / "drive/metadata.yaml").write_text(listing)
    assert trajudge.records("rank", "drive", *QUALITY) == expected
