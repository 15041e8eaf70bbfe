"""Small files of each format other than bags, which between them use most of what it offers."""

import io
import json
import struct

import numpy as np
from logs import candidate
from motion_logs import wagging_drive
from poses import as_kitti, wander

POSES = wander(np.arange(130) / 10)


def table(header, rows, separator=",", digits=4):
    lines = [separator.join(f"{value:.{digits}f}" for value in row) for row in rows]
    return "\n".join([header, *lines, ""]).lstrip()


def tables(_):
    # The first 100 lines decide the form, and those after them take a faster path.
    for rows in (POSES[:5], POSES):
        yield table("# t x y z qx qy qz qw", rows, " ")
        yield table("Run 1\ntime [s];x_mm;y_mm;yaw [deg]", rows[:, :4], ";").replace(".", ",")
        yield table('t,"hip",knee\r', rows[:, :3]).replace("1\n", "1e-2\r\n")
    few = POSES[:5]
    yield table("", as_kitti(few), "\t")
    yield table("", np.c_[few[:, 0] * 1e9, few[:, 1:]], digits=0)
    yield table("", np.c_[few, np.ones((5, 12))], " ")
    yield table("", np.tile(np.eye(4), (2, 1)), " ")
    yield table("t,x,y,yaw,cmd_v,cmd_w,odom.linear.x,odom.angular.z", wagging_drive()[:9], ",")
    yield "sec|nsec|x|y|roll|pitch|yaw|note\n1|5|0|1|0|0|1|a\n2|5|NA|1|0|0|1|b\n3|0|2|1|0|1|1|\n"
    yield "date,x,y\n2024-03-01T12:00:00.5+01:00,1,2\n2024-03-01T12:00:01Z,2,3\n"
    yield "\ufeffstamp;v;w\n01.03.2024 12:00:00,5;1;2\n01.03.2024 12:00:01,5;-;3\n"


def json_lines(_):
    square = [[0, -4], [60, -4], [60, 4], [0, 4]]
    path = {"x": [5, 6], "y": [0, 0], "yaw": [0, 0], "dt": 1, "confidence": 0.5}
    shapes = [{"radius": 1, "appears": 1}, {"length": 4, "width": 2}, {"polygon": square, "id": 4}]
    scene = {
        "ego": {"x": 0, "y": 0, "yaw": 0, "v": 5},
        "centerline": [square[:2], square[2:]],
        "drivable": [square, [[x + 9, y + 1] for x, y in square]],
        "drivable_speed_limits": [None, 9],
        "objects": [{**shape, "paths": [path]} for shape in shapes],
        "driven": {"t": [0, 1], "x": [0, 1], "y": [0, 0]},
    }
    plain = {"stamp": 1.5, "candidates": [candidate("a", z=[1] * 10), candidate(2, risk=1)]}
    query = {"t": 1, "pose": [0, 0, 0], "velocity": [0, 0, 1], "plan": [[0, 0], [1, 0, 0]]}
    steps = [row._asdict() for row in wagging_drive()[:3]]
    for records in ([plain, {**plain, "centerline": square}], [{"candidates": [], **scene}], steps):
        yield "".join(json.dumps(record) + "\n" for record in records)
    yield json.dumps(query, indent=1)


def maps(_):
    description = "image: image\nresolution: 0.05\norigin: [-1, 2, 0]\nnegate: 0\nmode: {}\n"
    description += "free_thresh: 0.25\noccupied_thresh: 0.65"
    yield [description.format("trinary"), b"P5\n# map\n3 2\n255\n\0\xcd\xff\0\xcd\xff"]
    yield [description.format("raw"), "P2 2 2 15\n0 5 10 15\n"]
    yield [description.format("costs"), b"P6 1 2 65535\n" + bytes(range(12))]
    for depth, colour, interlaced in [(8, 0, 0), (16, 6, 0), (2, 3, 0), (8, 4, 1)]:
        header = b"IHDR" + struct.pack(">IIBBBBB", 3, 2, depth, colour, 0, 0, interlaced)
        palette = [b"PLTE" + bytes(range(12)), b"tRNS\0\xff"] * (colour == 3)
        yield [description.format("scale"), header, *palette, b"IDAT" + bytes(50), b"IEND"]


def osm():
    text = "<?xml version='1.0'?>\n<osm>"
    for node in range(6):
        x, y = node % 3 * 10, node // 3 * 4
        text += f"<node id='{node}' lat='35.000{y}' lon='139.00{x:02}'><tag k='ele' v='1'/>"
        text += f"<tag k='local_x' v='{x}'/><tag k='local_y' v='{y}'/></node>\n"
    for way in (0, 1, 3, 4):
        text += f"<way id='1{way}'><nd ref='{way}'/><nd ref='{way + 1}'/></way>\n"
    for lane in (1, 2):
        text += f"<relation id='{lane}'><member type='way' role='left' ref='1{lane + 2}'/>"
        text += f"<member type='way' role='right' ref='1{lane - 1}'/><tag k='type' v='lanelet'/>"
        text += "<tag k='subtype' v='road'/><tag k='speed_limit' v='20 mph'/>"
        text += f"<member role='regulatory_element' ref='{lane + 2}'/>"
        text += "<tag k='participant:vehicle' v='yes'/></relation>\n"
    text += "<relation id='3'><member role='refers' ref='10'/><tag k='subtype' v='speed_limit'/>"
    text += "<tag k='sign_type' v='de274-60'/></relation>"
    return text + "<node id='7' action='delete'/></osm>"


def lanelet_maps(_):
    route = """start_pose: {position: {x: 1, y: 2}}
segments:
- preferred_primitive: &first {id: 1, primitive_type: lane}
  primitives: [*first]
- preferred_primitive: {id: 2}"""
    origin = "map_origin: {latitude: 35.0, longitude: 139.0}\nscale_factor: 0.9996"
    yield [osm(), route]
    for projector in ("Local", "LocalCartesianUTM", "LocalCartesian", "TransverseMercator"):
        yield [osm(), route, f"projector_type: {projector}\n{origin}"]


def tags(**children):
    return "".join(f"<{name}>{content}</{name}>" for name, content in children.items())


def scenarios(_):
    def point(x, y):
        return tags(point=tags(x=x, y=y))

    def state(step, position):
        exact, span = tags(exact=step), tags(intervalStart=0, intervalEnd=1)
        return tags(position=position, orientation=span, time=exact, velocity=span)

    box = tags(rectangle=tags(length=4, width=2, orientation=1, center=tags(x=1, y=0)))
    shapes = box + tags(circle=tags(radius=1), polygon=point(0, 0) + point(1, 0) + point(0, 1))
    start = tags(initialState=state(0, point(1, 1)))
    lane = tags(leftBound=point(0, 2) + point(9, 2), rightBound=point(0, 0) + point(9, 0))
    lane += "<successor ref='1'/><adjacentLeft ref='1' drivingDir='same'/><trafficSignRef ref='2'/>"
    road = f"<lanelet id='1'>{lane}{tags(speedLimit=9, laneletType='urban')}</lanelet>"
    sign = tags(trafficSignElement=tags(trafficSignID=274, additionalValue=8))
    occupancies = tags(occupancySet=tags(occupancy=tags(shape=box, time=tags(exact=1))))
    moves = tags(shape=shapes) + start + tags(trajectory=tags(state=state(1, box)))
    goal = tags(goalState=tags(position=shapes + "<lanelet ref='1'/>"))
    for version, content in [
        ("2018b", tags(obstacle=tags(role="static", shape=box) + start)),
        ("2020a", tags(dynamicObstacle=moves, phantomObstacle=occupancies)),
        ("2020a", f"<trafficSign id='2'>{sign}</trafficSign>{tags(planningProblem=start + goal)}"),
    ]:
        root = f"<commonRoad commonRoadVersion='{version}' timeStepSize='0.1'>"
        yield f"{root}{road}{content}</commonRoad>"


def robots(_):
    limit = "<limit lower='-1' upper='1' velocity='2'/><axis xyz='0 0 1'/>"
    joints = [
        ("hip", "revolute", limit),
        ("knee", "prismatic", limit + "<mimic joint='hip' multiplier='2' offset='1'/>"),
        ("wheel", "continuous", "<origin xyz='1 0 0' rpy='0 1 0'/>"),
        ("tool", "fixed", "<!-- a &amp; b --><origin quat_xyzw='0 0 0 1'/>"),
    ]
    text = "".join(
        f"<joint name='{name}' type='{kind}'>"
        f"<parent link='l{i}'/><child link='l{i + 1}'/>{more}</joint>\n"
        for i, (name, kind, more) in enumerate(joints)
    )
    for header in ("t,hip,knee,wheel", ""):
        yield [f"<robot name='arm'>\n{text}</robot>", table(header, POSES[:4, :4])]


NAV2 = """controller_server:
  ros__parameters:
    controller_plugins: [FollowPath]
    goal_checker_plugins: [near]
    near: {xy_goal_tolerance: 0.2}
    FollowPath:
      plugin: nav2::RotationShimController
      primary_controller: dwb_core::DWBLocalPlanner
      critics: [Oscillation, PathDist]
      Oscillation.oscillation_reset_dist: 0.1
local_costmap:
  local_costmap:
    ros__parameters:
      footprint: [[1, 1], [1, -1], [-1, 0]]
      plugins: [inflation_layer]
      inflation_layer: {enabled: yes, inflation_radius: 0.5}
"""

RANKER = """/**:
  ros__parameters: &all
    safety: {scale: 0x10}
/a/*/trajectory_ranker:
  ros_parameters:
    <<: *all
    source.penalty: [.inf, 'a', 1e3]
"""


def parameters(_):
    yield [NAV2, "FollowPath.sim_time:=2"]
    yield [RANKER, "a=1,[2]"]
    yield "episodes: {window: 2}\n---\nalign: true\nlimits: [a, !!str 1]\nnone: null\n"
    yield json.dumps(dict.fromkeys(["x", "y", "z", "qx", "qy", "qz", "qw", "scale"], 0.5))
    weights = {"data": 1, "order2": [1, 2]}
    yield json.dumps(
        {"joint_weights": weights, "pin_end": 2, "lower": [0, None], "continuous": ["hip"]}
    )


def saved(save, *arrays, **named):
    stream = io.BytesIO()
    save(stream, *arrays, **named)
    return stream.getvalue()


def arrays(_):
    few = POSES[:4]
    named = {
        "t": few[:, 0],
        "root_pos": few[:, 1:4],
        "root_rot": few[:, 4:].astype(">f4"),
        "q": np.asfortranarray(few[:, 1:3]),
        "joint_names": np.array(["hip", "knee"]),
        "fps": np.int16(30),
    }
    yield saved(np.save, few)
    yield saved(np.save, np.eye(4))
    yield saved(np.savez, q=few)
    yield saved(np.savez_compressed, q=few, fps=9)
    yield [part for key, value in named.items() for part in (f"{key}.npy", saved(np.save, value))]
    stats = json.dumps(dict.fromkeys(["rmse", "mean", "median", "std", "min", "max", "sse"], 1))
    errors = saved(np.save, few[0])
    yield ["info.json", '{"title": "APE"}', "stats.json", stats, "error_array.npy", errors]
