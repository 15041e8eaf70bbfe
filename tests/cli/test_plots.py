"""Figures, as gnuplot really draws them, and names in exported tables."""

import csv
import io
import math
import os
import re
from xml.etree import ElementTree as ET

import numpy as np
import pytest
from poses import save, unturned

HOSTILE = [
    "`touch ran`",
    "a'\"; system('touch ran'); \"",
    "one\nsystem 'touch ran'\nEND\n$data1",
    "x_1^2@{y}&amp;\\",
    "<script>alert(1)<b>&#x]]>",
    "%s %n \\U+221E é",
]


def write_circle(path, radius=1.0, origin=0.0):
    times = [k / 10 for k in range(60)]
    rows = [(1.7e9 + t, origin + radius * math.cos(t), radius * math.sin(t)) for t in times]
    path.write_text("".join(f"{t} {x} {y} 0 0 0 0 1\n" for t, x, y in rows), encoding="utf-8")


@pytest.fixture(autouse=True)
def circles(tmp_path):
    write_circle(tmp_path / "ref.tum")
    write_circle(tmp_path / "est.tum", 1.25)


def texts(path):
    elements = ET.fromstring(path.read_bytes()).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(element.itertext()).strip().replace("\u200b", "") for element in elements]


def without(*names):
    return {key: value for key, value in os.environ.items() if key not in names}


@pytest.mark.parametrize(
    ("command", "figures"),
    [
        (["ape"], {"raw": "RMSE 0.25", "map": "APE (m)"}),
        (["ape", "--plot_mode", "xyz", "--plot_full_ref"], {"raw": "time (s)", "map": "z (m)"}),
        (["rpe", "--plot_x_dimension", "index"], {"raw": "index", "map": "RPE (m)"}),
        (
            ["drift", "--lengths", "1,2"],
            {"translation": "segment length (m)", "rotation": "est.tum", "map": "reference"},
        ),
        (
            ["traj", "--plot_relative_time"],
            {"xyz": "time (s)", "rpy": "yaw (deg)", "speeds": "ref.tum", "trajectories": "x (m)"},
        ),
    ],
)
def test_each_figure_is_on_the_sheet_and_alone(trajudge, tmp_path, command, figures):
    trajudge(*command, "ref.tum", "est.tum", "--save_plot", "out.svg")
    assert len(list(tmp_path.glob("out*"))) == len(figures) + 1
    for name, label in figures.items():
        assert label in texts(tmp_path / f"out_{name}.svg")
        assert label in texts(tmp_path / "out.svg")


def test_results_are_compared(trajudge, tmp_path):
    trajudge("ape", "ref.tum", "est.tum", "--save_results", "a.zip")
    trajudge("rpe", "ref.tum", "est.tum", "--save_results", "r.zip")
    trajudge("res", "a.zip", "--use_rel_time", "--plot_markers", "--save_plot", "out.svg")
    assert {"time (s)", "APE (m)", "median", "est.tum"} <= set(texts(tmp_path / "out.svg"))
    assert "share an axis" in trajudge.refusal("res", "a.zip", "r.zip", "--save_plot", "b.svg")


@pytest.mark.parametrize(
    ("sizes", "axes"), [((1, 1, 1), "xyz"), ((1, 1, 0.01), "xy"), ((1, 0.01, 1), "xz")]
)
def test_only_flat_paths_are_drawn_in_a_plane(trajudge, tmp_path, sizes, axes):
    t = np.arange(100) / 10
    path = unturned(np.c_[np.sin(t), np.cos(t), np.sin(2 * t)] * sizes)
    trajudge("traj", *save(tmp_path, path=path), "--save_plot", "f.svg")
    figure = (tmp_path / "f_trajectories.svg").read_text()
    assert "".join(axis for axis in "xyz" if f"{axis} (m)" in figure) == axes


def test_png_and_pdf(trajudge, tmp_path):
    trajudge("ape", "ref.tum", "est.tum", "--save_plot", "out.PNG")
    trajudge("ape", "ref.tum", "est.tum", "--save_plot", "out.pdf")
    assert (tmp_path / "out_map.PNG").read_bytes().startswith(b"\x89PNG")
    document = (tmp_path / "out.pdf").read_bytes()
    assert document.startswith(b"%PDF")
    assert document.rstrip().endswith(b"%%EOF")


@pytest.mark.parametrize("origin", [0, 500_000])
def test_a_circle_is_round(trajudge, tmp_path, origin):
    write_circle(tmp_path / "est.tum", origin=origin)
    trajudge("traj", "est.tum", "--save_plot", "out.svg")
    drawing = (tmp_path / "out_trajectories.svg").read_text(encoding="utf-8")
    path = max(re.findall(r"d='([^']*)'", drawing), key=len).rpartition("M")[2]
    xs, ys = zip(
        *(map(float, point) for point in re.findall(r"([\d.]+),([\d.]+)", path)), strict=True
    )
    assert max(xs) - min(xs) == pytest.approx(max(ys) - min(ys), rel=0.01)


@pytest.mark.parametrize("name", HOSTILE)
def test_names_stay_text_in_figures(trajudge, tmp_path, name):
    write_circle(tmp_path / name)
    trajudge("traj", name, "est.tum", "--save_plot", "out.svg")
    assert name.replace("\n", "\\n") in texts(tmp_path / "out_trajectories.svg")
    assert "script" not in {e.tag.rpartition("}")[2] for e in ET.parse(tmp_path / "out.svg").iter()}
    trajudge("ape", "ref.tum", name, "--save_results", "r.zip")
    trajudge("res", "r.zip", "--save_plot", "res.svg")
    assert name.replace("\n", "\\n") in texts(tmp_path / "res_box_plot.svg")
    assert not (tmp_path / "ran").exists()


def test_names_stay_text_in_tables(trajudge, tmp_path):
    name = '=A1,"x"|`y`<b>_%\\input{z}\n'
    write_circle(tmp_path / name)

    def table(form):
        return trajudge("ape", "ref.tum", name, "--format", form).stdout

    assert list(csv.reader(io.StringIO(table("csv"))))[1][0] == "'" + name.replace("\n", "\\n")
    assert r"\|\`y\`\<b\>\_%\\input{z}\\n |" in table("markdown")
    assert r"\_\%\texttt{\char92}input\{z\}\texttt{\char92}n &" in table("latex")


def test_no_display_still_gives_the_result(trajudge):
    run = trajudge("ape", "ref.tum", "est.tum", "-p", env=without("DISPLAY", "WAYLAND_DISPLAY"))
    assert "rmse" in run.stdout
    assert "--save_plot" in run.stderr


def test_a_failure_leaves_the_old_figure(trajudge, tmp_path):
    (tmp_path / "out.png").write_text("old", encoding="utf-8")
    environment = {**os.environ, "PATH": str(tmp_path)}
    run = trajudge("ape", "ref.tum", "est.tum", "--save_plot", "out.png", env=environment, status=2)
    assert "gnuplot, which is not installed" in run.stderr
    assert [path.read_bytes() for path in tmp_path.glob("*.png")] == [b"old"]
    assert ".svg, .pdf or .png" in trajudge.refusal("traj", "ref.tum", "--save_plot", "out.jpg")


def test_a_map_is_drawn_and_never_replaced(trajudge, tmp_path):
    image = b"P5\n40 40\n255\n" + bytes([254] * 1500 + [0] * 100)
    (tmp_path / "lab_map.png").write_bytes(image)
    (tmp_path / "lab.yaml").write_text(
        "image: lab_map.png\nresolution: 0.1\norigin: [-2, -2, 0]\nnegate: 0\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
        encoding="utf-8",
    )
    command = ["ape", "ref.tum", "est.tum", "--ros_map_yaml", "lab.yaml", "--save_plot"]
    trajudge(*command, "out.svg")
    assert "<image" in (tmp_path / "out_map.svg").read_text(encoding="utf-8")
    assert "would overwrite the input" in trajudge.refusal(*command, "lab.png")
    assert (tmp_path / "lab_map.png").read_bytes() == image
