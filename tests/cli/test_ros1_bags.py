"""ROS 1 bags that were not closed, were cut off or are damaged."""

import random
import struct
import subprocess

import pytest
from motion_logs import wagging_drive, write_bag

pytestmark = pytest.mark.parametrize("compression", ["none", "bz2", "lz4"])


@pytest.fixture
def bag(tmp_path, compression):
    return write_bag(tmp_path / "drive.bag", wagging_drive(), compression)


def without_index(data):
    place = data.index(b"index_pos=") + len(b"index_pos=")
    (index,) = struct.unpack_from("<Q", data, place)
    return bytearray(data[:place] + bytes(8) + data[place + 8 : index])


def test_a_bag_without_its_index_is_read_whole(trajudge, bag):
    whole = trajudge.records("oscillation", bag)
    data = bag.read_bytes()
    bag.write_bytes(data[:-20])
    assert trajudge.records("oscillation", bag) == whole
    bag.write_bytes(without_index(data))
    assert trajudge.records("oscillation", bag) == whole
    assert "cut off" in trajudge("oscillation", bag).stderr


def test_a_chunk_that_was_never_closed_is_read(trajudge, bag):
    whole = trajudge.records("oscillation", bag)
    data = without_index(bag.read_bytes())
    size = data.rindex(b"size=") + len(b"size=")
    (length,) = struct.unpack_from("<I", data, size + 4)
    data[size : size + 8] = bytes(8)
    bag.write_bytes(data[: size + 8 + length])
    assert trajudge.records("oscillation", bag) == whole


def test_a_bag_that_is_cut_off_gives_its_first_messages(trajudge, bag):
    data = bag.read_bytes()
    counts = []
    for share in (0.5, 0.6, 0.8):
        bag.write_bytes(data[: int(share * len(data))])
        assert "cut off" in trajudge("oscillation", bag).stderr
        counts.append(trajudge.records("oscillation", bag)[0]["commands"])
    assert 0 < counts[0] < counts[1] < counts[2] < 400


def test_damage_is_refused_or_harmless(trajudge, bag):
    data = bag.read_bytes()
    dice = random.Random(1)
    for _ in range(30):
        damaged = bytearray(data)
        for _ in range(5):
            damaged[dice.randrange(len(data))] = dice.randrange(256)
        bag.write_bytes(damaged)
        command = trajudge.command("oscillation", bag)
        process = subprocess.run(command, capture_output=True, timeout=20, check=False)
        assert process.returncode == 0 or (
            process.returncode == 2 and b"drive.bag" in process.stderr
        )
