"""One small input of every kind in one folder, and a command line of every command for them."""

import json

import numpy as np
from logs import candidate, write_log
from maps import write_map
from motion_logs import Row, wagging_drive, write_lines, write_table
from poses import disturbed, wander
from test_simulate import scenario
from test_smooth import ARM

RANKER = "/**:\n  ros__parameters:\n    source:\n      scale: 2.5\n"
QUERY = {"pose": [0.5, 1, 0], "velocity": [0.1, 0, 0], "plan": [[0.5, 1], [1.5, 1, 0]]}
ROUTE = "segments:\n- preferred_primitive: {id: 7}\n  primitives:\n  - id: 7\n"
CORNERS = [(-9, 2), (99, 2), (-9, -2), (99, -2)]
ROAD = "\n".join(
    [
        "<osm>",
        *(
            f"<node id='{i}' lat='' lon=''><tag k='local_x' v='{x}'/><tag k='local_y' v='{y}'/>"
            "</node>"
            for i, (x, y) in enumerate(CORNERS, 1)
        ),
        "<way id='5'><nd ref='1'/><nd ref='2'/></way><way id='6'><nd ref='3'/><nd ref='4'/></way>",
        "<relation id='7'><member type='way' role='left' ref='5'/>",
        "<member type='way' role='right' ref='6'/><tag k='type' v='lanelet'/></relation></osm>\n",
    ]
)

COMMANDS = {
    "inspect": "inspect steps.csv",
    "rank": "rank cycles.jsonl --map road.osm --route route.yaml --params ranker.yaml "
    "--set evaluation.enable=true",
    "compare": "rank cycles.jsonl --compare ranker.yaml",
    "many": "oscillation steps.csv steps.jsonl",
    "tune": "tune cycles.jsonl --params ranker.yaml",
    "simulate": "simulate scenario.xml --duration 0.5",
    "demo": "demo",
    "oscillation": "oscillation steps.csv",
    "plan": "plan query.json --map map.yaml",
    "drive": "drive --map map.yaml --start=0.5,1,0 --goal=1.5,1,0",
    "ape": "ape truth.csv estimate.csv -c flags.json",
    "rpe": "rpe truth.csv estimate.csv",
    "drift": "drift truth.csv estimate.csv --lengths 2,4",
    "nees": "nees truth.csv filter.txt -a",
    "traj": "traj estimate.csv",
    "res": "res result.zip",
    "smooth": "smooth arm.csv --urdf arm.urdf",
}


def write_samples(trajudge):
    folder = trajudge.folder
    plans = [candidate("slow", speed=4.0), candidate("fast", speed=6.0)]
    lines = write_log(folder / "cycles.jsonl", [plans] * 30).read_text().splitlines()
    driven = {key: plans[0][key] for key in "txy"}
    (folder / "cycles.jsonl").write_text(
        "".join(json.dumps({**json.loads(line), "driven": driven}) + "\n" for line in lines)
    )
    rows = wagging_drive()
    write_table(folder / "steps.csv", ",".join(Row._fields), rows)
    write_lines(folder / "steps.jsonl", rows)
    write_map(folder, [" " * 40] * 40)
    scenario(folder)
    truth = wander(np.arange(200) / 10).round(6)
    estimate = disturbed(truth, 1).round(6)
    write_table(folder / "truth.csv", "t,x,y,z,qx,qy,qz,qw", truth)
    write_table(folder / "estimate.csv", "t,x,y,z,qx,qy,qz,qw", estimate)
    np.savetxt(folder / "filter.txt", np.c_[estimate, np.tile([1, 0, 0, 1, 0, 1], (200, 2)) / 999])
    t = np.arange(120) / 100
    write_table(folder / "arm.csv", "t,shoulder,elbow", np.c_[t, np.sin(6 * t), -1 - t**2].round(3))
    texts = {
        "ranker.yaml": RANKER,
        "query.json": json.dumps(QUERY, indent=1),
        "flags.json": '{\n"align": true\n}\n',
        "arm.urdf": ARM,
        "road.osm": ROAD,
        "route.yaml": ROUTE,
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    trajudge("ape", "truth.csv", "estimate.csv", "--save_results", "result.zip")
