"""The pages of oscillation, plan and drive, in a real browser."""

import json

import pytest
from browser import HOSTILE, PHONE
from maps import write_map
from motion_logs import EPOCH, wagging_drive, write_bag, write_lines, write_table

REPORT = ("--report", "page.html")
QUERY = {"pose": [2, 2, 0], "velocity": [0.1, 0, 0], "plan": [[2, 2], [3.4, 2]], "goal": [9, 2, 0]}


@pytest.fixture
def room(tmp_path):
    write_map(tmp_path, ["        ", "        ", "        ", "     #  "] * 2, scale=10)
    return "--map", "map.yaml"


def bands_of(chart, name):
    (bands,) = (bands for bands in chart["bands"] if bands["name"] == name)
    return [one["span"] for one in bands["spans"]]


def test_an_episode_is_listed_shaded_and_can_be_clicked(trajudge, reader, tmp_path):
    bag = write_bag(tmp_path / "drive", wagging_drive(), "mcap")
    (record,) = trajudge.records("oscillation", bag, *REPORT)
    (episode,) = record["episodes"]
    span = [episode["start"] - EPOCH, episode["end"] - EPOCH]
    reader.open(tmp_path / "page.html")
    assert reader.text(".conclusion").startswith("1 episode of oscillation: wag")
    assert reader.facts()["Lag of odometry"] == f"{record['lag']:.2f} s"
    (row,) = reader.rows("Episodes")
    assert [float(row["start, s"]), float(row["end, s"])] == pytest.approx(span)
    forward, turning = reader.data()["sections"][0]["timeline"]
    assert (bands_of(forward, "episode"), bands_of(turning, "episode")) == ([], [span])
    assert bands_of(turning, "+ banned")

    chart = reader.figure("Turning")
    whole = reader.pixels_per_unit(chart, "x")
    reader.page.get_by_role("cell", name="wag").click()
    assert reader.pixels_per_unit(chart, "x") == pytest.approx(2 * whole, rel=0.05)
    reader.point_at(chart, 9.3)
    assert chart.locator(".key .reading").all_text_contents() == ["0.8", "0.8"]


def test_after_the_clock_jumps_back_an_episode_is_shaded_in_its_own_stretch(
    trajudge, reader, tmp_path
):
    wagging = wagging_drive()
    calm = [row._replace(yaw=0, wz=0, odom_wz=0) for row in wagging]
    trajudge("oscillation", write_lines(tmp_path / "log.jsonl", calm + wagging), *REPORT)
    reader.open(tmp_path / "page.html")
    (span,) = bands_of(reader.data()["sections"][0]["timeline"][1], "episode")
    assert span == pytest.approx([28.5, 33.5], abs=0.06)


def test_poses_alone_give_velocities(trajudge, reader, tmp_path):
    name = HOSTILE.replace("/", "") + ".csv"
    write_table(tmp_path / name, "t,x,y,yaw", [row[:4] for row in wagging_drive()])
    trajudge("oscillation", name, *REPORT)
    reader.open(tmp_path / "page.html", PHONE)
    assert reader.text("h1") == f"Oscillation in {name}"
    chart = reader.figure("Forward")
    reader.point_at(chart, 4)
    assert chart.locator(".key").first.text_content() == "from poses0.3"
    assert reader.fits_its_width()


def test_a_plan_shows_the_totals_and_rejections_of_the_json(trajudge, reader, tmp_path, room):
    (tmp_path / "query.json").write_text(json.dumps(QUERY))
    (record,) = trajudge.records("plan", "query.json", *room, *REPORT)
    reader.open(tmp_path / "page.html")
    vx, _, wz = record["twist"]
    assert reader.text(".conclusion").startswith(f"The command is vx {vx:.3f}")
    rows = reader.rows("The best candidates")
    assert int(rows[0]["candidate"]) == record["best_index"]
    for row in rows:
        total = record["candidates"][int(row["candidate"])]["total"]
        assert float(row["total"]) == pytest.approx(total, abs=1e-4)
    assert int(reader.rows("Rejections")[0]["count"]) == record["rejections"][0]["count"]

    window = reader.figure("Velocity window")
    reader.point_at(window, wz, vx)
    assert f"total: {float(rows[0]['total']):.4g}" in window.locator(".tip").text_content()
    rejected = next(one for one in record["candidates"] if "rejected_by" in one)
    reader.point_at(window, rejected["twist"][2], rejected["twist"][0])
    assert f"rejected by {rejected['rejected_by']}" in window.locator(".tip").text_content()


def test_a_drive_plays_the_steps_of_its_log(trajudge, reader, tmp_path, room):
    way = ("--start=0.7,1.2,0", "--goal=3.2,1.2,0", "--sweep", "sim_time=1.2,1.7")
    best, _ = trajudge.records("drive", *room, *way, "--log", "steps.jsonl", *REPORT)
    steps = [json.loads(line) for line in (tmp_path / "steps.jsonl").read_text().splitlines()]
    reader.open(tmp_path / "page.html")
    assert f"Reached the goal in {best['time']:.2f} s." in reader.text(".conclusion")
    assert len(reader.rows("All drives")) == 2
    reader.page.get_by_role("slider").fill("40")
    step = steps[int(reader.text(".frame-name").split()[1])]
    assert f"vx {step['vx']:.3f}, vy 0.000, wz {step['wz']:.3f}" in reader.text(".caption")
    reader.page.set_viewport_size(PHONE)
    reader.settle()
    assert reader.fits_its_width()


def test_a_drive_without_a_path_shows_the_map(trajudge, reader, tmp_path):
    write_map(tmp_path, ["   #   "] * 4, scale=10)
    trajudge("drive", "--map", "map.yaml", "--start=0.7,1,0", "--goal=2.8,1,0", *REPORT)
    reader.open(tmp_path / "page.html")
    assert reader.text(".conclusion").startswith("No path")
    reader.point_at(reader.figure("Costmap"), 2.8, 1)
    assert reader.text(".tip").startswith("goal")
